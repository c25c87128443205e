"""Simulated turns. Each carries its own state, sealed, so any server can answer it."""

import asyncio
import hmac
from collections import OrderedDict
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from hashlib import blake2b

import msgspec

from app.catalog import Catalog
from app.conversation import Ready, converse
from app.desk.admission import Result, admit, each, new_state, results
from app.dialogue.state import DialogueState
from cicerone.errors import CiceroneError, Invalid
from cicerone.wire.turns import Turn
from policy_store.policy import Policy

BATCH = 32
"""Few enough that a visitor who arrives behind a batch does not notice it."""
SEAL_BYTES = 12
REMEMBERED_STATES = 2_048

Opened = tuple[Turn, DialogueState]
Policies = Mapping[str, tuple[str, Policy] | CiceroneError]

_pack = msgspec.msgpack.Encoder().encode
_unpack = msgspec.msgpack.Decoder(DialogueState).decode


class SimulatedTurns:
    """They run on the event loop: handed to a thread, and so to another core, they cost more."""

    def __init__(
        self, catalog: Catalog, token: str, give_way: Callable[[], Awaitable[None]]
    ) -> None:
        self._catalog, self._give_way = catalog, give_way
        self._key = blake2b(key=blake2b(token.encode()).digest(), digest_size=SEAL_BYTES)
        self._in_order = asyncio.Lock()
        self._given_out: OrderedDict[bytes, DialogueState] = OrderedDict()
        """Most states come straight back to this server, which then need not unpack them."""
        self.answered = 0

    async def answer(self, turns: Sequence[Turn]) -> list[Result]:
        if not turns:
            return []
        opened = each(self._open, turns)
        named = {item[1].policy for item in opened if isinstance(item, tuple)}
        policies = await asyncio.to_thread(self._fetch, named)
        answered: list[Result] = []
        async with self._in_order:
            for start in range(0, len(opened), BATCH):
                await self._give_way()
                answered += self._answer(opened[start : start + BATCH], policies)
        return answered

    def _open(self, turn: Turn) -> Opened:
        if turn.state is None:
            return turn, new_state(self._catalog, turn)
        if (state := self._given_out.pop(turn.state, None)) is not None:
            return turn, state
        packed = turn.state[SEAL_BYTES:]
        if not hmac.compare_digest(turn.state[:SEAL_BYTES], self._seal(packed)):
            raise Invalid(
                "The state is not one that this service gave out. Send it back unchanged."
            )
        return turn, _unpack(packed)

    def _fetch(self, names: set[str]) -> Policies:
        def fetch(name: str) -> tuple[str, Policy]:
            reference = self._catalog.resolve(name)
            return reference, self._catalog.policy(reference)

        return dict(zip(names, each(fetch, names), strict=True))

    def _answer(self, opened: Sequence[Opened | CiceroneError], policies: Policies) -> list[Result]:
        found = each(partial(self._admit, policies), opened)
        answers = converse([item for item in found if isinstance(item, Ready)])
        for answer in answers:
            packed = _pack(answer.now.state)
            answer.reply.state = sealed = self._seal(packed) + packed
            if not answer.reply.done:
                self._given_out[sealed] = answer.now.state
        while len(self._given_out) > REMEMBERED_STATES:
            self._given_out.popitem(last=False)
        self.answered += len(answers)
        return results(found, answers)

    def _admit(self, policies: Policies, opened: Opened) -> Ready | CiceroneError:
        turn, state = opened
        if isinstance(fetched := policies[state.policy], CiceroneError):
            return fetched
        state.policy, policy = fetched
        return admit(self._catalog, turn, turn.dialogue_id or "simulated", state, policy)

    def _seal(self, packed: bytes) -> bytes:
        seal = self._key.copy()
        seal.update(packed)
        return seal.digest()
