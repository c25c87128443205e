"""Where turns are taken. A visitor's is committed before it is answered; a simulated one never."""

import asyncio
from collections.abc import Sequence

from app.settings import ServerSettings
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.turns.admission import Result
from app.turns.group_commit import GroupCommit
from app.turns.simulated import SimulatedTurns
from app.turns.stored import StoredTurns, Ticket
from cicerone.errors import CiceroneError
from cicerone.wire.turns import Reply, Turn


class Desk:
    def __init__(
        self, database: Database, catalog: Catalog, settings: ServerSettings, token: str
    ) -> None:
        self._stored = StoredTurns(database, catalog, settings)
        self._commits = GroupCommit(self._stored.answer)
        self._simulated = SimulatedTurns(catalog, token)
        self.in_order = asyncio.Lock()
        """Held for a whole array, so that its sender can prepare the next while others run."""

    def answered(self) -> dict[str, int]:
        return {"stored": self._stored.answered, "simulated": self._simulated.answered}

    async def take(self, turn: Turn, sender: str | None = None) -> Reply:
        """With a `sender`, see `Ticket`."""
        if turn.simulated:
            [result] = await self.simulate([turn])
        else:
            result = await self._commits.submit(Ticket(turn, sender))
        if isinstance(result, CiceroneError):
            raise result
        return result

    async def preview(self, turn: Turn) -> Reply:
        """The reply that a visitor's turn would get, so that its sound can be made ahead."""
        return await asyncio.to_thread(self._stored.preview, turn)

    async def simulate(self, turns: Sequence[Turn]) -> list[Result]:
        """A few at a time, as they hold up the event loop."""
        await self._commits.give_way()
        return await self._simulated.answer(turns)

    async def store(self, turns: Sequence[Turn]) -> list[Result | BaseException]:
        """Each error stays in its place, since other turns may have been committed by then."""
        queued = [self._commits.submit(Ticket(turn)) for turn in turns]
        return await asyncio.gather(*queued, return_exceptions=True)

    def close(self) -> None:
        self._commits.close()
