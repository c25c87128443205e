"""One code path from what visitors said to their replies, real and simulated alike. No I/O."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from app.dialogue import beliefs, manager
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.state import DialogueState
from app.language.phrasing import phrase
from app.language.understanding import Listener
from cicerone.acts import ScoredActs
from cicerone.wire.turns import Decision, Reply, Turn, Why
from policy_store.kinds import Floats
from policy_store.policy import Policy


@dataclass(slots=True)
class Ready:
    """A turn with all that answering it takes."""

    turn: Turn
    dialogue_id: str
    state: DialogueState
    listener: Listener
    policy: Policy


@dataclass(slots=True)
class Answer:
    turn: Turn
    understood: list[ScoredActs] | None
    now: Situation
    decision: Decision
    reply: Reply


def converse(turns: Sequence[Ready]) -> list[Answer]:
    """Answer turns of different dialogues, in order. Their states are brought up to date."""
    groups: dict[Policy, list[int]] = {}
    for index, ready in enumerate(turns):
        groups.setdefault(ready.policy, []).append(index)
    answers: dict[int, Answer] = {}
    for policy, indices in groups.items():
        group = [turns[index] for index in indices]
        heard = [ready.listener.understand(ready.turn, ready.state) for ready in group]
        situations = [
            Situation(ready.state, ready.listener.town, n_best, weights)
            for ready, (n_best, weights) in zip(group, heard, strict=True)
        ]
        steps = manager.step(policy, situations, [_detour(ready) for ready in group])
        for row, index in enumerate(indices):
            ready, now, decision = group[row], situations[row], steps.decisions[row]
            reply = _reply(ready, now, steps.moves[row])
            answers[index] = answer = Answer(ready.turn, heard[row][0], now, decision, reply)
            if ready.turn.include:
                _include(answer, policy, steps.scores, row)
    return [answers[index] for index in range(len(turns))]


def seeded_chance(seed: int | None, turn: int) -> float:
    """A uniform draw that depends on the seed and the turn alone, not on the rest of the batch."""
    key = b"%d %d" % (secrets.randbits(63) if seed is None else seed, turn)
    return int.from_bytes(blake2b(key, digest_size=6).digest()) / 2**48


def _detour(ready: Ready) -> float | None:
    exploration = ready.turn.exploration
    if not exploration:
        return None
    draw = seeded_chance(ready.turn.seed, ready.state.turn)
    return draw / exploration if draw < exploration else None


def _reply(ready: Ready, now: Situation, move: Move) -> Reply:
    state = now.state
    done = move.acts[-1].act == "bye"
    reply = Reply(ready.dialogue_id, state.turn, "", move.acts, None, done, state.policy)
    if not ready.turn.acts_only:
        reply.text, reply.suggestions = phrase(now, move)
        reply.venue = move.venue.facts if move.venue else None
    return reply


def _include(answer: Answer, policy: Policy, scores: Floats, row: int) -> None:
    reply, decision, include = answer.reply, answer.decision, answer.turn.include
    if "features" in include:
        reply.decision = decision
    if "belief" in include:
        reply.belief = beliefs.describe(answer.now)
    if "why" in include:
        actions = policy.space.actions
        allowed = {
            action: round(score, 3)
            for index, (action, score) in enumerate(zip(actions, scores[row].tolist(), strict=True))
            if decision.mask >> index & 1
        }
        reply.why = Why(answer.understood or [], actions[decision.action], allowed)
