"""One stored reply, to be spoken or to prime the recogniser with."""

from itertools import count

import sqlalchemy as sa
from msgspec.structs import asdict

from app.storage import log
from app.storage.dialogues import read_turn, unknown
from app.storage.tables import dialogues
from cicerone.errors import NotFound
from cicerone.wire.speech import SpokenReply
from cicerone.wire.turns import Reply


def read(connection: sa.Connection, dialogue_id: str, number: int) -> Reply:
    if (row := read_turn(connection, dialogue_id, number)) is None:
        _, turns = _header(connection, dialogue_id)
        raise NotFound(f"There is no turn {number}. The dialogue's last is {turns}.")
    return log.decode_reply(row.reply)


def spoken(connection: sa.Connection, dialogue_id: str, first: int) -> SpokenReply | None:
    """The first turn from this number on that was not typed: its reply, with what was heard."""
    for number in count(first):
        if (row := read_turn(connection, dialogue_id, number)) is None:
            break
        if (asr := log.decode_said(row.said).asr) is not None:
            return SpokenReply(asr=asr, **asdict(log.decode_reply(row.reply)))
    return None


def before(
    connection: sa.Connection, dialogue_id: str, number: int | None
) -> tuple[str, Reply | None]:
    """The dialogue's town, and the reply that turn `number`, or the next turn, answers."""
    town, turns = _header(connection, dialogue_id)
    previous = turns if number is None else min(number - 1, turns)
    return town, read(connection, dialogue_id, previous) if previous else None


def _header(connection: sa.Connection, dialogue_id: str) -> tuple[str, int]:
    query = sa.select(dialogues.c.town, dialogues.c.turns).where(dialogues.c.id == dialogue_id)
    if (row := connection.execute(query).first()) is None:
        raise unknown(dialogue_id)
    return row.town, row.turns
