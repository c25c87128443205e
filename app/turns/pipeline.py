"""One code path from what visitors said to their replies, real and simulated alike. No I/O."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from hashlib import blake2b

from msgspec import Struct

from app.dialogue import beliefs, manager
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.state import DialogueState
from app.english.writing.phrasing import phrase
from app.understanding.parser import Listener, Said
from cicerone.acts import ScoredActs
from cicerone.wire.turns import Decision, Reply, Turn, Why
from policy_store.policy import Policy


class Ready(Struct, gc=False):
    """A turn with all that answering it takes."""

    turn: Turn
    dialogue_id: str
    state: DialogueState
    listener: Listener
    policy: Policy


class Answer(Struct, gc=False):
    turn: Turn
    understood: list[ScoredActs] | None
    now: Situation
    reply: Reply
    steps: manager.Steps
    row: int

    @property
    def decision(self) -> Decision:
        return self.steps.decision(self.row)


def converse(turns: Sequence[Ready]) -> list[Answer]:
    """Answer turns of different dialogues, in order. Their states are brought up to date."""
    groups: dict[tuple[Listener, Policy], list[Ready]] = defaultdict(list)
    for ready in turns:
        groups[ready.listener, ready.policy].append(ready)
    answers = {key: iter(_answer(*key, group)) for key, group in groups.items()}
    return [next(answers[ready.listener, ready.policy]) for ready in turns]


def _answer(listener: Listener, policy: Policy, turns: Sequence[Ready]) -> list[Answer]:
    detours = [_detour(ready) if ready.turn.exploration else None for ready in turns]
    heard = listener.understand([Said(ready.turn, ready.state) for ready in turns])
    situations = [
        Situation(ready.state, listener.town, n_best, weights)
        for ready, (n_best, weights) in zip(turns, heard, strict=True)
    ]
    steps = manager.step(policy, situations, detours)
    answers = []
    for row, ready in enumerate(turns):
        now = situations[row]
        reply = _reply(ready, now, steps.moves[row])
        answers.append(Answer(ready.turn, heard[row][0], now, reply, steps, row))
        if ready.turn.include:
            _include(answers[row], policy)
    return answers


def seeded_chance(seed: int | None, turn: int) -> float:
    """A uniform draw that depends on the seed and the turn alone, not on the rest of the batch."""
    key = b"%d %d" % (secrets.randbits(63) if seed is None else seed, turn)
    return int.from_bytes(blake2b(key, digest_size=6).digest()) / 2**48


def _detour(ready: Ready) -> float | None:
    exploration = ready.turn.exploration
    draw = seeded_chance(ready.turn.seed, ready.state.turn + 1)
    return draw / exploration if draw < exploration else None


def _reply(ready: Ready, now: Situation, move: Move) -> Reply:
    state = now.state
    done = move.acts[-1].act == "bye"
    reply = Reply(ready.dialogue_id, state.turn, "", move.acts, None, done, state.policy)
    if not ready.turn.acts_only:
        reply.text, reply.suggestions = phrase(now, move)
        reply.venue = move.venue.facts if move.venue else None
    return reply


def _include(answer: Answer, policy: Policy) -> None:
    reply, decision, include = answer.reply, answer.decision, answer.turn.include
    if "features" in include:
        reply.decision = decision
    if "belief" in include:
        reply.belief = beliefs.describe(answer.now)
    if "why" in include:
        actions, scores = policy.space.actions, answer.steps.scores[answer.row].tolist()
        allowed = {
            action: round(score, 3)
            for index, (action, score) in enumerate(zip(actions, scores, strict=True))
            if decision.mask >> index & 1
        }
        reply.why = Why(answer.understood or [], actions[decision.action], allowed)
