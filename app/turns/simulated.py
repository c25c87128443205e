"""Simulated turns. Each carries its own state, sealed, so any server can answer it."""

import asyncio
import hmac
from collections import OrderedDict
from collections.abc import Mapping, Sequence
from functools import partial
from hashlib import blake2b

import msgspec

from app.dialogue.state import VERSION, DialogueState
from app.storage.catalog import Catalog
from app.turns.admission import Result, admit, map_keeping_errors, new_state, results
from app.turns.pipeline import AdmittedTurn, answer_turns
from cicerone.errors import CiceroneError, Invalid
from cicerone.wire.turns import Turn
from policy_store.policy import Policy

SEAL_BYTES = 12
REMEMBERED_STATES = 2_048

Opened = tuple[Turn, DialogueState]
Policies = Mapping[str, tuple[str, Policy] | CiceroneError]

_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(DialogueState).decode


class SimulatedTurns:
    """Answers simulated turns, on the event loop: on a thread they were measured to cost more."""

    def __init__(self, catalog: Catalog, token: str) -> None:
        self._catalog = catalog
        key = blake2b(token.encode()).digest()
        self._key = blake2b(key=key, salt=b"%d" % VERSION, digest_size=SEAL_BYTES)
        self._recent_states: OrderedDict[bytes, DialogueState] = OrderedDict()
        """By their sealed form. Most come straight back here, and then need no unpacking."""
        self.answered = 0

    async def answer(self, turns: Sequence[Turn]) -> list[Result]:
        opened = map_keeping_errors(self._open, turns)
        named = {item[1].policy for item in opened if isinstance(item, tuple)}
        policies = {name: await self._fetch(name) for name in named}
        found = map_keeping_errors(partial(self._admit, policies), opened)
        answers = answer_turns([item for item in found if isinstance(item, AdmittedTurn)])
        for answer in answers:
            packed = _pack(answer.now.state)
            answer.reply.state = sealed = self._seal(packed) + packed
            if not answer.reply.done:
                self._recent_states[sealed] = answer.now.state
        while len(self._recent_states) > REMEMBERED_STATES:
            self._recent_states.popitem(last=False)
        self.answered += len(answers)
        return results(found, answers)

    def _open(self, turn: Turn) -> Opened:
        if turn.state is None:
            return turn, new_state(self._catalog, turn)
        if (state := self._recent_states.pop(turn.state, None)) is not None:
            return turn, state
        packed = turn.state[SEAL_BYTES:]
        if not hmac.compare_digest(turn.state[:SEAL_BYTES], self._seal(packed)):
            raise Invalid(
                "The state is not one that this service gave out. Send it back unchanged."
            )
        return turn, _unpack(packed)

    async def _fetch(self, name: str) -> tuple[str, Policy] | CiceroneError:
        if policy := self._catalog.held_policy(name):
            return name, policy
        try:
            reference = await asyncio.to_thread(self._catalog.resolve, name)
            return reference, await asyncio.to_thread(self._catalog.policy, reference)
        except CiceroneError as error:
            return error

    def _admit(self, policies: Policies, opened: Opened) -> AdmittedTurn | CiceroneError:
        turn, state = opened
        if isinstance(fetched := policies[state.policy], CiceroneError):
            return fetched
        state.policy, policy = fetched
        return admit(self._catalog, turn, turn.dialogue_id or "simulated", state, policy)

    def _seal(self, packed: bytes) -> bytes:
        seal = self._key.copy()
        seal.update(packed)
        return seal.digest()
