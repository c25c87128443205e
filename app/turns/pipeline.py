"""One code path from what visitors said to their replies, real and simulated alike. No I/O."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b
from zlib import crc32

from msgspec import Struct

from app.dialogue import manager
from app.dialogue.consulting import consult
from app.dialogue.description import describe
from app.dialogue.here_and_now import settle, town_for
from app.dialogue.moves import Move
from app.dialogue.situation import Situation, medium_of
from app.dialogue.sources import sources_of
from app.dialogue.state import DialogueState
from app.english.language import phrase, statuses
from app.understanding.parser import Parser, Said
from cicerone.acts import ScoredActs
from cicerone.wire.turns import Decision, Reply, Turn, Why
from policy_store.policy import Policy

SEEDS = 2**32


class AdmittedTurn(Struct, gc=False):
    """A turn with all that answering it takes."""

    turn: Turn
    dialogue_id: str
    state: DialogueState
    parser: Parser
    policy: Policy


class Answer(Struct, gc=False):
    """A reply, with what led to it."""

    turn: Turn
    understood: list[ScoredActs] | None
    now: Situation
    reply: Reply
    choices: manager.Choices
    row: int

    @property
    def decision(self) -> Decision:
        return self.choices.decision(self.row)


def answer_turns(turns: Sequence[AdmittedTurn]) -> list[Answer]:
    """Answer turns of different dialogues, in order. Their states are brought up to date."""
    groups: dict[tuple[Parser, Policy], list[AdmittedTurn]] = defaultdict(list)
    for admitted in turns:
        groups[admitted.parser, admitted.policy].append(admitted)
    answers = {key: iter(_answer(*key, group)) for key, group in groups.items()}
    return [next(answers[admitted.parser, admitted.policy]) for admitted in turns]


def _answer(parser: Parser, policy: Policy, turns: Sequence[AdmittedTurn]) -> list[Answer]:
    draws = [_exploration_draw(admitted) for admitted in turns]
    for admitted in turns:
        if admitted.state.turn == 0:
            _begin(admitted)
    towns = [town_for(parser.town, each.turn, each.state, each.turn.at) for each in turns]
    parses = parser.parse([Said(admitted.turn, admitted.state) for admitted in turns])
    for admitted, town, parse in zip(turns, towns, parses, strict=True):
        parse.n_best = consult(parse.n_best, admitted.turn, admitted.state, town)
        parse.n_best = settle(parse.n_best, town, admitted.state)
    summaries = [
        manager.observe(
            policy.space,
            admitted.state,
            town,
            parse.n_best,
            parse.weights,
            medium_of(admitted.turn),
        )
        for admitted, town, parse in zip(turns, towns, parses, strict=True)
    ]
    choices = manager.choose(policy, summaries, draws)
    answers = []
    for row, (admitted, summary, parse) in enumerate(zip(turns, summaries, parses, strict=True)):
        chosen = admitted.turn.action
        if chosen is not None and summary.mask >> chosen & 1:
            choices.actions[row] = chosen
        move = manager.act(summary, choices.actions[row])
        reply = _reply(admitted, summary.now, move)
        answers.append(Answer(admitted.turn, parse.n_best, summary.now, reply, choices, row))
        if admitted.turn.include:
            _include(answers[row], policy)
    return answers


def _begin(admitted: AdmittedTurn) -> None:
    """A simulated dialogue goes the same way at any hour, and each real one has its own luck."""
    turn, state = admitted.turn, admitted.state
    state.live = not turn.simulated or turn.at is not None
    if turn.seed is not None:
        state.seed = turn.seed % SEEDS
    elif not turn.simulated:
        state.seed = crc32(admitted.dialogue_id.encode())


def seeded_chance(seed: int | None, turn: int) -> float:
    """A uniform draw that depends on the seed and the turn alone, not on the rest of the batch."""
    key = b"%d %d" % (secrets.randbits(63) if seed is None else seed, turn)
    return int.from_bytes(blake2b(key, digest_size=6).digest()) / 2**48


def _exploration_draw(admitted: AdmittedTurn) -> float | None:
    if not (exploration := admitted.policy.exploration or admitted.turn.exploration):
        return None
    draw = seeded_chance(admitted.turn.seed, admitted.state.turn + 1)
    return draw / exploration if draw < exploration else None


def _reply(admitted: AdmittedTurn, now: Situation, move: Move) -> Reply:
    state = now.state
    done = move.acts[-1].act == "bye"
    reply = Reply(admitted.dialogue_id, state.turn, "", move.acts, None, done, state.policy)
    if move.earlier:
        reply.acts = [act for each in (*move.earlier, move) for act in each.acts]
    if not admitted.turn.acts_only:
        reply.text, reply.suggestions = phrase(now, move)
        reply.sources = sources_of(now, move) or None
        reply.venue = move.venue.facts if move.venue else None
        named = move.venues
        reply.venues = [venue.facts for venue in named] or None
        reply.wishes = statuses(now, move.venue) or None if move.venue else None
        reply.venue_ids = [venue.id for venue in named or filter(None, [move.venue])] or None
    return reply


def _include(answer: Answer, policy: Policy) -> None:
    reply, decision, include = answer.reply, answer.decision, answer.turn.include
    if "features" in include:
        reply.decision = decision
    if "belief" in include:
        reply.belief = describe(answer.now)
    if "why" in include:
        actions, scores = policy.space.actions, answer.choices.scores[answer.row].tolist()
        allowed = {
            action: round(score, 3)
            for index, (action, score) in enumerate(zip(actions, scores, strict=True))
            if decision.mask >> index & 1
        }
        reply.why = Why(answer.understood or [], actions[decision.action], allowed)
