"""Visitors' turns run on one thread. Those that arrive while it is busy share the next commit."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from app.storage.dialogues import DialogueBusy
from app.turns.admission import Result
from app.turns.stored import IncomingTurn
from cicerone.runtime.engines import AWAY, PATIENCE_SECONDS

MAX_BATCH = 64
TARGET_BATCH, MAX_GATHER_SECONDS = 16, 0.005
"""A commit waits for the disk. So while other visitors are talking too, a turn waits this long at
most, for this many turns to share its commit. A lone visitor never waits."""
ROUNDS_TO_ARRIVE = 3
"""Rounds of the event loop, from a request's bytes to its place in the queue. With one round, a
visitor beside a simulation was measured to wait 9 ms in place of 5."""
MAX_GIVE_WAY_SECONDS = 0.01
DEADLINE_SECONDS = PATIENCE_SECONDS + 0.5
"""How long a turn waits for a database that neither answers nor fails, or for a busy dialogue."""
BUSY_RETRY_SECONDS = 0.02


class _Queued(Struct):
    incoming: IncomingTurn
    result: asyncio.Future[Result]
    busy_since: float | None = None


class GroupCommit:
    """A queue that hands turns to `answer` in batches, keeping each dialogue's in order."""

    def __init__(self, answer: Callable[[Sequence[IncomingTurn], float], list[Result]]) -> None:
        self._answer = answer
        self._thread = ThreadPoolExecutor(1, "turns")
        self._queue: deque[_Queued] = deque()
        self._set_aside: dict[str | None, list[_Queued]] = {}
        """The turns of busy dialogues, by dialogue. They wait here so that the others go on."""
        self._draining: asyncio.Task[None] | None = None
        self._expected, self._gathered = 1, asyncio.Event()

    def submit(self, incoming: IncomingTurn) -> asyncio.Future[Result]:
        result = asyncio.get_running_loop().create_future()
        self._queue.append(_Queued(incoming, result))
        self._wake()
        return result

    async def give_way(self) -> None:
        """Let waiting visitors go first. Other work on the event loop calls it between steps."""
        for _ in range(ROUNDS_TO_ARRIVE):
            await asyncio.sleep(0)
        if self._draining is not None and not self._draining.done():
            await asyncio.wait([self._draining], timeout=MAX_GIVE_WAY_SECONDS)

    def close(self) -> None:
        self._thread.shutdown(wait=False)

    def _wake(self) -> None:
        if len(self._queue) >= self._expected:
            self._gathered.set()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())

    async def _drain(self) -> None:
        loop = asyncio.get_running_loop()
        while self._queue:
            if len(self._queue) < self._expected:
                self._gathered.clear()
                timer = loop.call_later(MAX_GATHER_SECONDS, self._gathered.set)
                await self._gathered.wait()
                timer.cancel()
            if batch := self._next_batch():
                await self._commit(batch)
            self._expected = min(len(batch) + len(self._queue), TARGET_BATCH)

    def _next_batch(self) -> list[_Queued]:
        """A second turn of one dialogue waits for the next batch, and so follows the first."""
        batch: list[_Queued] = []
        seen = set()
        while self._queue and len(batch) < MAX_BATCH:
            key = self._queue[0].incoming.dialogue_key
            if key and key in seen:
                break
            if key and key in self._set_aside:
                self._set_aside[key].append(self._queue.popleft())
            else:
                seen.add(key)
                batch.append(self._queue.popleft())
        return batch

    async def _commit(self, batch: Sequence[_Queued]) -> None:
        turns, deadline = [item.incoming for item in batch], time.monotonic() + DEADLINE_SECONDS
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                results = await asyncio.get_running_loop().run_in_executor(
                    self._thread, self._answer, turns, deadline
                )
        except Exception as error:
            if isinstance(error, (*AWAY, TimeoutError)):
                batch = [*batch, *self._queue]  # they would only wait as long again
                self._queue.clear()
            elif len(batch) > 1:
                for item in batch:  # one turn's fault must not fail its neighbours
                    await self._commit([item])
                return
            for item in batch:
                if not item.result.done():
                    item.result.set_exception(error)
        else:
            for item, result in zip(batch, results, strict=True):
                self._deliver(item, result)

    def _deliver(self, item: _Queued, result: Result) -> None:
        if isinstance(result, DialogueBusy):
            now = time.monotonic()
            item.busy_since = item.busy_since or now
            if now < item.busy_since + DEADLINE_SECONDS:
                self._retry_soon(item)
                return
        if not item.result.done():
            item.result.set_result(result)

    def _retry_soon(self, item: _Queued) -> None:
        key = item.incoming.dialogue_key

        def queue_again() -> None:
            self._queue.extendleft(reversed(self._set_aside.pop(key, [])))
            self._wake()

        self._set_aside.setdefault(key, []).append(item)
        asyncio.get_running_loop().call_later(BUSY_RETRY_SECONDS, queue_again)
