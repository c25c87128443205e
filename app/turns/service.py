"""Where turns are taken. A visitor's is committed before it is answered; a simulated one never."""

import asyncio
from collections.abc import Sequence

from app.settings import ServerSettings
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.turns.admission import Result
from app.turns.group_commit import GroupCommit
from app.turns.simulated import SimulatedTurns
from app.turns.stored import IncomingTurn, StoredTurns
from cicerone.errors import CiceroneError
from cicerone.wire.turns import Reply, Turn


class TurnService:
    """Answers turns for every route: typed, spoken, simulated or from Rasa's channel."""

    def __init__(
        self, database: Database, catalog: Catalog, settings: ServerSettings, token: str
    ) -> None:
        self._stored = StoredTurns(database, catalog, settings)
        self._commits = GroupCommit(self._stored.answer)
        self._simulated = SimulatedTurns(catalog, token)
        self.array_lock = asyncio.Lock()
        """Arrays run one at a time, so that a worker can prepare its next while another runs."""

    def answered(self) -> dict[str, int]:
        """How many turns of each kind this server has answered."""
        return {"stored": self._stored.answered, "simulated": self._simulated.answered}

    async def take(self, turn: Turn, sender: str | None = None) -> Reply:
        """Answer one turn, or raise its refusal. `IncomingTurn` explains `sender`."""
        if turn.simulated:
            [result] = await self.simulate([turn])
        else:
            result = await self._commits.submit(IncomingTurn(turn, sender))
        if isinstance(result, CiceroneError):
            raise result
        return result

    async def preview(self, turn: Turn) -> Reply:
        """The reply that a visitor's turn would get, so that its sound can be made ahead."""
        return await asyncio.to_thread(self._stored.preview, turn)

    async def simulate(self, turns: Sequence[Turn]) -> list[Result]:
        """Answer simulated turns. Give it a few at a time: they hold up the event loop."""
        await self._commits.give_way()
        return await self._simulated.answer(turns)

    async def store(self, turns: Sequence[Turn]) -> list[Result | BaseException]:
        """Answer visitors' turns. An error takes its turn's place, as others may be committed."""
        queued = [self._commits.submit(IncomingTurn(turn)) for turn in turns]
        return await asyncio.gather(*queued, return_exceptions=True)

    def close(self) -> None:
        self._commits.close()
