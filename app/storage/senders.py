"""Which dialogue a chat widget's sender is in."""

import sqlalchemy as sa

from app.storage.tables import dialogues
from cicerone.wire.dialogues import MAX_TURNS_PER_DIALOGUE

_LATEST = (
    sa.select(dialogues.c.id, dialogues.c.done, dialogues.c.turns)
    .where(dialogues.c.sender == sa.bindparam("sender"))
    .order_by(dialogues.c.id.desc())
    .limit(1)
)


def open_dialogue(connection: sa.Connection, sender: str) -> str | None:
    row = connection.execute(_LATEST, {"sender": sender}).first()
    return row.id if row and not row.done and row.turns < MAX_TURNS_PER_DIALOGUE else None


def attach(connection: sa.Connection, sender: str, dialogue_id: str) -> None:
    connection.execute(
        dialogues.update().where(dialogues.c.id == dialogue_id).values(sender=sender)
    )
