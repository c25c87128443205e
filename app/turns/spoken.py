"""The dialogue of a voice socket. Its turns are taken as those of `POST /v1/turns` are."""

import asyncio
from contextlib import suppress

from msgspec.structs import asdict, replace

from app.english.language import Primer, primer
from app.storage import replies
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.turns.service import TurnService
from cicerone.errors import WrongTurn
from cicerone.wire.speech import SpokenReply
from cicerone.wire.turns import Reply, ScoredText, Turn


class SpokenDialogue:
    """Takes the turns of one voice connection. `next_turn` is the next one, without its words.

    Its number, if it has one, is that which a client gave on connecting: the client may be sending
    again what a dropped socket had already got answered. Later utterances simply follow whatever
    came last, typed turns included.
    """

    def __init__(
        self, database: Database, catalog: Catalog, turns: TurnService, next_turn: Turn
    ) -> None:
        self._database, self._catalog, self._turns = database, catalog, turns
        self.next_turn = next_turn

    async def primer(self) -> Primer:
        """What to prime the recogniser with. Raises if the town or the dialogue is unknown."""
        town, last = self.next_turn.town, None
        if dialogue_id := self.next_turn.dialogue_id:
            town, last = await asyncio.to_thread(
                self._database.run_quick,
                lambda db: replies.before(db, dialogue_id, self.next_turn.turn),
            )
        return primer(self._catalog.town(town), last)

    async def preview(self, asr: list[ScoredText]) -> Reply:
        return await self._turns.preview(replace(self.next_turn, asr=asr, turn=None, include=()))

    async def take(self, asr: list[ScoredText]) -> SpokenReply:
        """Commit the turn, unless it was committed before."""
        turn = replace(self.next_turn, asr=asr)
        reply = await self._take_numbered(turn) or await self._take(replace(turn, turn=None))
        self.next_turn = replace(self.next_turn, dialogue_id=reply.dialogue_id, turn=None)
        return reply

    async def _take_numbered(self, turn: Turn) -> SpokenReply | None:
        """None if the turn has no number, or only typed turns have come meanwhile."""
        dialogue_id, number = turn.dialogue_id, turn.turn
        if dialogue_id is None or number is None:
            return None
        with suppress(WrongTurn):  # the same sound need not be heard as quite the same words
            return await self._take(turn)
        return await asyncio.to_thread(
            self._database.run_quick, lambda db: replies.spoken(db, dialogue_id, number)
        )

    async def _take(self, turn: Turn) -> SpokenReply:
        return SpokenReply(asr=turn.asr or [], **asdict(await self._turns.take(turn)))
