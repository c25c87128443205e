"""Visitors' turns run on one thread. Those that arrive while it is busy share the next commit."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from app.turns.admission import Result
from app.turns.stored import Ticket
from cicerone.runtime.engines import AWAY, PATIENCE_SECONDS

BATCH = 64
COMPANY, LINGER_SECONDS = 16, 0.005
"""A commit costs as much as several turns. So while others are talking too, a turn waits this
long at most, for this many to share it with. A lone visitor never waits."""
ROUNDS_TO_ARRIVE = 3
"""Of the event loop, from a request's bytes to its place in the queue. With one round, a visitor
beside a simulation was measured to wait 9 ms in place of 5."""
RIGHT_OF_WAY_SECONDS = 0.01
DEADLINE_SECONDS = PATIENCE_SECONDS + 0.5
"""For a database that neither answers nor fails."""

Waiting = tuple[Ticket, asyncio.Future[Result]]


class GroupCommit:
    def __init__(self, answer: Callable[[Sequence[Ticket], float], list[Result]]) -> None:
        self._answer = answer
        self._thread = ThreadPoolExecutor(1, "turns")
        self._waiting: deque[Waiting] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._expected, self._gathered = 1, asyncio.Event()

    def submit(self, ticket: Ticket) -> asyncio.Future[Result]:
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((ticket, future))
        if len(self._waiting) >= self._expected:
            self._gathered.set()
        if self._draining is None or self._draining.done():
            self._draining = asyncio.create_task(self._drain())
        return future

    async def give_way(self) -> None:
        """For other work on the event loop to call between its steps: visitors go first."""
        for _ in range(ROUNDS_TO_ARRIVE):
            await asyncio.sleep(0)
        if self._draining is not None and not self._draining.done():
            await asyncio.wait([self._draining], timeout=RIGHT_OF_WAY_SECONDS)

    def close(self) -> None:
        self._thread.shutdown(wait=False)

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

    def _next_batch(self) -> list[Waiting]:
        """A second turn of one dialogue waits for the next batch, and so follows the first."""
        batch: list[Waiting] = []
        seen = set()
        while self._waiting and len(batch) < BATCH:
            ticket = self._waiting[0][0]
            if dialogue := ticket.sender or ticket.turn.dialogue_id:
                if dialogue in seen:
                    break
                seen.add(dialogue)
            batch.append(self._waiting.popleft())
        return batch

    async def _commit(self, batch: Sequence[Waiting]) -> None:
        tickets, deadline = [ticket for ticket, _ in batch], time.monotonic() + DEADLINE_SECONDS
        try:
            async with asyncio.timeout(DEADLINE_SECONDS):
                results = await asyncio.get_running_loop().run_in_executor(
                    self._thread, self._answer, tickets, deadline
                )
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
