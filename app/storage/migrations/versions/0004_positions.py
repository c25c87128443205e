"""Visitors' positions leave the log, and a state that holds one is marked, to be erased."""

import json
import re

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

PAGE = 1000
STATE_FIELDS = 19
# In the stored JSON: a client's own act, and a value as the server rounded it.
IN_AN_ACT = re.compile(
    r'("slot":"(?:near|distance)","value":" *(?:nearest:)?)-?\d+\.\d+, *-?\d+\.\d+ *'
)
ROUNDED = re.compile(r'(["|]|\\[nt]|nearest:)(-?\d{1,2}\.\d{3}),(-?\d{1,3}\.\d{3})(?=["|\\])')
LOCATED = ',"located"]'
FROZEN_NOW = re.compile(r"\bnow \d{4}-\d\d-\d\d \d\d:\d\d")


def upgrade() -> None:
    op.add_column("dialogues", sa.Column("located", sa.Boolean))
    located = sa.text("located IS NOT NULL")
    op.create_index(
        "ix_dialogues_located", "dialogues", ["id"], sqlite_where=located, postgresql_where=located
    )
    _scrub("dialogues", ["id"], ["state"])
    dialogues = sa.table("dialogues", sa.column("state", sa.Text), sa.column("located", sa.Boolean))
    op.execute(dialogues.update().where(dialogues.c.state.endswith(LOCATED)).values(located=True))
    _scrub("turns", ["dialogue_id", "number"], ["said", "understood", "reply"])


def _scrub(name: str, key: list[str], columns: list[str]) -> None:
    connection = op.get_bind()
    table = sa.table(name, *map(sa.column, [*key, *columns]))
    keys = [table.c[column] for column in key]
    marks = ("near", "distance", "now 2")
    suspect = sa.or_(*(table.c[column].contains(mark) for column in columns for mark in marks))
    first_page = sa.select(table).where(suspect).order_by(*keys).limit(PAGE)
    rows = connection.execute(first_page).all()
    while rows:
        for row in rows:
            stored = dict(zip(columns, row[len(key) :], strict=True))
            clean = {column: _clean(column, text) for column, text in stored.items()}
            if clean != stored:
                same = (column == value for column, value in zip(keys, row, strict=False))
                connection.execute(table.update().where(*same).values(clean))
        after = sa.tuple_(*keys) > sa.tuple_(*rows[-1][: len(key)])
        rows = connection.execute(first_page.where(after)).all()


def _clean(column: str, text: str) -> str:
    text = IN_AN_ACT.sub(r"\1me", text)
    if column == "state":
        return _with_position_apart(FROZEN_NOW.sub("now", text))
    return text if column == "said" else ROUNDED.sub(r"\1me", text)


def _with_position_apart(state: str) -> str:
    """A dialogue under way still needs its position, so that moves to a field of its own."""
    position, state = ROUNDED.search(state), ROUNDED.sub(r"\1me", state)
    if position is None or len(json.loads(state)) != STATE_FIELDS:
        return state
    return f"{state[:-1]},[{position[2]},{position[3]}]{LOCATED}"
