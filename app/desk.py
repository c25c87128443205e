"""Where turns are taken: find each one's dialogue, answer them together, commit, then reply."""

import asyncio
import hmac
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from hashlib import blake2b

import msgspec
import sqlalchemy as sa

from app.catalog import Catalog, check_space
from app.conversation import Answer, Ready, converse, seeded_chance
from app.dialogue.state import DialogueState
from app.settings import ServerSettings
from app.storage import dialogues, log
from app.storage.database import Database
from cicerone.engines import AWAY, PATIENCE_SECONDS
from cicerone.errors import CiceroneError, Conflict, Invalid, NotFound
from cicerone.records import decode
from cicerone.wire.dialogues import MAX_TURNS_PER_DIALOGUE
from cicerone.wire.turns import Reply, Turn, Utterance
from policy_store import store as policies

Result = Reply | CiceroneError

BATCH = 64
"""Few enough that a visitor who arrives behind a batch does not notice it."""
COMPANY, LINGER_SECONDS = 12, 0.005
"""A commit costs as much as several turns. So while others are talking too, a turn waits this
long at most, for this many to share it with. A lone visitor never waits."""
SEAL_BYTES = 12
DEADLINE_SECONDS = PATIENCE_SECONDS + 0.5
"""For a database that neither answers nor fails."""


class Desk:
    """All turns run on one thread. Those that arrive while it is busy share the next commit."""

    def __init__(
        self, database: Database, catalog: Catalog, settings: ServerSettings, token: str
    ) -> None:
        self._database, self._catalog, self._settings = database, catalog, settings
        self.answered = {"stored": 0, "simulated": 0}
        self._thread = ThreadPoolExecutor(1, "turns")
        self._waiting: deque[tuple[Turn, asyncio.Future[Result]]] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._expected, self._gathered = 1, asyncio.Event()
        self._simulating = asyncio.Lock()
        self._seal = blake2b(key=blake2b(token.encode()).digest(), digest_size=SEAL_BYTES)
        self._pack = msgspec.msgpack.Encoder().encode
        self._unpack = msgspec.msgpack.Decoder(DialogueState).decode

    async def take(self, turn: Turn) -> Reply:
        result = (await self._simulate([turn]))[0] if turn.simulated else await self._queue(turn)
        if isinstance(result, CiceroneError):
            raise result
        return result

    async def take_many(self, turns: Sequence[Turn]) -> list[Reply | BaseException]:
        """Each error stays in its place, since other turns may have been committed by then."""
        simulated = await self._simulate([turn for turn in turns if turn.simulated])
        queued = [self._queue(turn) for turn in turns if not turn.simulated]
        stored = await asyncio.gather(*queued, return_exceptions=True)
        results = {True: iter(simulated), False: iter(stored)}
        return [next(results[turn.simulated]) for turn in turns]

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    async def _on_thread(
        self, work: Callable[[Sequence[Turn]], list[Result]], turns: Sequence[Turn]
    ) -> list[Result]:
        return await asyncio.get_running_loop().run_in_executor(self._thread, work, turns)

    async def _simulate(self, turns: Sequence[Turn]) -> list[Result]:
        results = []
        for start in range(0, len(turns), BATCH):
            async with self._simulating:  # so that at most one batch is ahead of a visitor
                results += await self._on_thread(
                    self._serve_simulated, turns[start : start + BATCH]
                )
        return results

    def _queue(self, turn: Turn) -> asyncio.Future[Result]:
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((turn, future))
        if len(self._waiting) >= self._expected:
            self._gathered.set()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return future

    async def _drain(self) -> None:
        while self._waiting:
            if len(self._waiting) < self._expected:
                self._gathered.clear()
                timer = asyncio.get_running_loop().call_later(LINGER_SECONDS, self._gathered.set)
                await self._gathered.wait()
                timer.cancel()
            batch = self._next_batch()
            await self._commit(batch)
            talking = len(batch) + len(self._waiting)
            self._expected = min(talking, COMPANY)

    def _next_batch(self) -> list[tuple[Turn, asyncio.Future[Result]]]:
        """A second turn of one dialogue waits for the next batch, and so follows the first."""
        batch: list[tuple[Turn, asyncio.Future[Result]]] = []
        seen = set()
        while self._waiting and len(batch) < BATCH and self._waiting[0][0].dialogue_id not in seen:
            batch.append(self._waiting.popleft())
            if dialogue_id := batch[-1][0].dialogue_id:
                seen.add(dialogue_id)
        return batch

    async def _commit(self, batch: Sequence[tuple[Turn, asyncio.Future[Result]]]) -> None:
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                serve = partial(self._serve_stored, time.monotonic() + DEADLINE_SECONDS)
                results = await self._on_thread(serve, [turn for turn, _ in batch])
        except Exception as error:
            if isinstance(error, (*AWAY, TimeoutError)):
                batch = [*batch, *self._waiting]  # they would only wait as long again
                self._waiting.clear()
            elif len(batch) > 1:
                for waiting in batch:  # one turn's fault must not fail its neighbours
                    await self._commit([waiting])
                return
            for _, future in batch:
                if not future.done():
                    future.set_exception(error)
        else:
            for (_, future), result in zip(batch, results, strict=True):
                if not future.done():
                    future.set_result(result)

    def _serve_stored(self, deadline: float, turns: Sequence[Turn]) -> list[Result]:
        def transaction(connection: sa.Connection) -> tuple[list[Ready | Result], list[Answer]]:
            ids = [turn.dialogue_id for turn in turns if turn.dialogue_id]
            states = dialogues.read_states(connection, ids)
            found = _each(turns, lambda turn: self._find_stored(connection, turn, states))
            answers = converse([item for item in found if isinstance(item, Ready)])
            dialogues.write(connection, answers, states)
            if time.monotonic() > deadline:
                raise TimeoutError  # the visitors have been told that these turns failed
            return found, answers

        return self._results("stored", *self._database.run(transaction))

    def _results(
        self, kind: str, found: Sequence[Ready | Result], answers: Sequence[Answer]
    ) -> list[Result]:
        self.answered[kind] += len(answers)
        replies = (answer.reply for answer in answers)
        return [next(replies) if isinstance(item, Ready) else item for item in found]

    def _find_stored(
        self, connection: sa.Connection, turn: Turn, states: dict[str, dialogues.Stored]
    ) -> Ready | Reply:
        if turn.dialogue_id is None:
            if turn.policy and turn.policy.startswith(policies.DRAFT_PREFIX):
                raise Invalid(
                    "A draft serves simulated turns only. Upload it to give it a version."
                )
            state = self._new_state(turn, partial(policies.resolve, connection))
            return self._ready(turn, dialogues.new_id(), state)
        if (stored := states.get(turn.dialogue_id)) is None:
            raise dialogues.unknown(turn.dialogue_id)
        state = stored.state
        if turn.turn is not None and turn.turn <= state.turn:
            earlier = dialogues.read_turn(connection, turn.dialogue_id, turn.turn)
            if earlier is None or decode(Utterance, earlier.said) != dialogues.kept_of(turn):
                raise Conflict(
                    f"Turn {turn.turn} has been answered, and it said something else. "
                    f"Send this one as turn {state.turn + 1}."
                )
            return log.decode_reply(earlier.reply)
        if stored.updated_at < self._settings.active_since():
            raise NotFound(
                f"The dialogue has expired after {self._settings.idle_hours:g} idle hours. "
                "Leave dialogue_id out to start a new one."
            )
        return self._ready(turn, turn.dialogue_id, state)

    def _serve_simulated(self, turns: Sequence[Turn]) -> list[Result]:
        found = _each(turns, partial(self._find_simulated, cache(self._catalog.resolve)))
        answers = converse([item for item in found if isinstance(item, Ready)])
        for answer in answers:
            packed = self._pack(answer.now.state)
            answer.reply.state = self._sealed(packed) + packed
        return self._results("simulated", found, answers)

    def _find_simulated(self, resolve: Callable[[str], str], turn: Turn) -> Ready:
        if turn.state is None:
            return self._ready(
                turn, turn.dialogue_id or "simulated", self._new_state(turn, resolve)
            )
        raw = turn.state
        if not hmac.compare_digest(raw[:SEAL_BYTES], self._sealed(raw[SEAL_BYTES:])):
            raise Invalid(
                "The state is not one that this service gave out. Send it back unchanged."
            )
        return self._ready(turn, turn.dialogue_id or "simulated", self._unpack(raw[SEAL_BYTES:]))

    def _sealed(self, packed: bytes) -> bytes:
        seal = self._seal.copy()
        seal.update(packed)
        return seal.digest()

    def _new_state(self, turn: Turn, resolve: Callable[[str], str]) -> DialogueState:
        town = self._catalog.town(turn.town).name
        if turn.policy is None:
            return DialogueState(
                town, self._catalog.draw_policy(town, seeded_chance(turn.seed, -1))
            )
        return DialogueState(town, resolve(turn.policy))

    def _ready(self, turn: Turn, dialogue_id: str, state: DialogueState) -> Ready:
        if turn.turn not in (None, state.turn + 1):
            raise Conflict(f"The dialogue's next turn is {state.turn + 1}, not {turn.turn}.")
        if state.turn >= MAX_TURNS_PER_DIALOGUE:
            raise Invalid(
                f"A dialogue has at most {MAX_TURNS_PER_DIALOGUE} turns. Start a new one."
            )
        listener, policy = self._catalog.listener(state.town), self._catalog.policy(state.policy)
        check_space(policy.space.name, listener.town)
        return Ready(turn, dialogue_id, state, listener, policy)


def _each(turns: Sequence[Turn], find: Callable[[Turn], Ready | Reply]) -> list[Ready | Result]:
    found: list[Ready | Result] = []
    for turn in turns:
        try:
            found.append(find(turn))
        except CiceroneError as error:
            found.append(error)
    return found
