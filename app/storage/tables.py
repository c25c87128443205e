"""The SQL tables of dialogues and appearances. Times are seconds since the Unix epoch."""

from enum import IntEnum

import sqlalchemy as sa

metadata = sa.MetaData()

GREETED, SPOKEN, OFFERED = range(3)
"""A dialogue's `stage`: the furthest that it got."""


class Outcome(IntEnum):
    """How a dialogue has gone so far, as its replies show."""

    GREETED = 0
    """The visitor has said nothing."""
    WAITING = 1
    """Nothing has been given yet, or the guide's last question has had no answer."""
    UNMET = 2
    """The visitor wanted something and did not get it."""
    SERVED = 3


_HAS_SENDER, _UNCLEAR = sa.text("sender IS NOT NULL"), sa.text("confidence < 0.5")
_LOCATED = sa.text("located IS NOT NULL")

dialogues = sa.Table(
    "dialogues",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column("town", sa.String(200), nullable=False),
    sa.Column("policy", sa.String(80), nullable=False),
    sa.Column("started_at", sa.Double, nullable=False),
    sa.Column("updated_at", sa.Double, nullable=False),
    sa.Column("turns", sa.Integer, nullable=False),
    sa.Column("done", sa.Boolean, nullable=False),
    sa.Column("helped", sa.Boolean),
    sa.Column("stage", sa.SmallInteger, nullable=False),
    sa.Column("sender", sa.String(64)),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("located", sa.Boolean),
    sa.Column("outcome", sa.SmallInteger, nullable=False, server_default="0"),
    sa.Column("spoken", sa.Integer, nullable=False, server_default="0"),
    sa.Index("ix_dialogues_located", "id", sqlite_where=_LOCATED, postgresql_where=_LOCATED),
    sa.Index("ix_dialogues_review", "town", "helped", "outcome", "id"),
    sa.Index(
        "ix_dialogues_sender",
        "sender",
        "id",
        sqlite_where=_HAS_SENDER,
        postgresql_where=_HAS_SENDER,
    ),
)
"""`sender` is the hash of a Rasa sender. `located` is true while the state holds the visitor's
position, and otherwise null. `spoken` counts the turns in which the visitor said something. No
index holds a column that changes at every turn."""

turns = sa.Table(
    "turns",
    metadata,
    sa.Column(
        "dialogue_id",
        sa.String(64),
        sa.ForeignKey("dialogues.id", ondelete="CASCADE"),
        primary_key=True,
    ),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("said", sa.Text, nullable=False),
    sa.Column("understood", sa.Text, nullable=False),
    sa.Column("confidence", sa.Double),
    sa.Column("decision", sa.Text, nullable=False),
    sa.Column("reply", sa.Text, nullable=False),
    sa.Index("ix_turns_unclear", "at", sqlite_where=_UNCLEAR, postgresql_where=_UNCLEAR),
)
"""The log. `confidence` is that of the likeliest reading, and null where nothing was said."""

shortfalls = sa.Table(
    "shortfalls",
    metadata,
    sa.Column("dialogue_id", sa.String(64), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("place", sa.SmallInteger, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.String(20), nullable=False),
    sa.Column("words", sa.Text, nullable=False),
    sa.Column("venue_id", sa.Integer),
    sa.Column("venue", sa.Text),
    sa.Column("closed", sa.Boolean, nullable=False),
    sa.ForeignKeyConstraint(
        ["dialogue_id", "number"], ["turns.dialogue_id", "turns.number"], ondelete="CASCADE"
    ),
)
"""What a turn wanted and did not get. It is `closed` once it has been mended or dismissed."""

appearances = sa.Table(
    "appearances",
    metadata,
    sa.Column("town", sa.String(200), primary_key=True),
    sa.Column("settings", sa.JSON, nullable=False),
    sa.Column("logo", sa.Text),
)
"""The logo has a column of its own, so that a greeting need not read it."""
