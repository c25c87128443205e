"""Where turns are taken. A visitor's is committed before it is answered; a simulated one never."""

import asyncio
from collections.abc import Sequence

from app.catalog import Catalog
from app.desk.group_commit import GroupCommit
from app.desk.simulated import SimulatedTurns
from app.desk.stored import StoredTurns, Ticket
from app.settings import ServerSettings
from app.storage.database import Database
from cicerone.errors import CiceroneError
from cicerone.wire.turns import Reply, Turn


class Desk:
    def __init__(
        self, database: Database, catalog: Catalog, settings: ServerSettings, token: str
    ) -> None:
        self._stored = StoredTurns(database, catalog, settings)
        self._commits = GroupCommit(self._stored.answer)
        self._simulated = SimulatedTurns(catalog, token, self._commits.give_way)

    def answered(self) -> dict[str, int]:
        return {"stored": self._stored.answered, "simulated": self._simulated.answered}

    async def take(self, turn: Turn, sender: str | None = None) -> Reply:
        """With a `sender`, see `Ticket`."""
        if turn.simulated:
            [result] = await self._simulated.answer([turn])
        else:
            result = await self._commits.submit(Ticket(turn, sender))
        if isinstance(result, CiceroneError):
            raise result
        return result

    async def take_many(self, turns: Sequence[Turn]) -> list[Reply | BaseException]:
        """Each error stays in its place, since other turns may have been committed by then."""
        simulated = await self._simulated.answer([turn for turn in turns if turn.simulated])
        queued = [self._commits.submit(Ticket(turn)) for turn in turns if not turn.simulated]
        stored = await asyncio.gather(*queued, return_exceptions=True)
        results = {True: iter(simulated), False: iter(stored)}
        return [next(results[turn.simulated]) for turn in turns]

    def close(self) -> None:
        self._commits.close()
