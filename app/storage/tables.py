"""The SQL tables of dialogues. Times are seconds since the Unix epoch."""

import sqlalchemy as sa

metadata = sa.MetaData()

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
    sa.Column("state", sa.Text, nullable=False),
)

turns = sa.Table(
    "turns",
    metadata,
    sa.Column("dialogue_id", sa.String(64), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("at", sa.Double, nullable=False),
    sa.Column("said", sa.Text, nullable=False),
    sa.Column("understood", sa.Text, nullable=False),
    sa.Column("confidence", sa.Double),
    sa.Column("decision", sa.Text, nullable=False),
    sa.Column("reply", sa.Text, nullable=False),
)
"""The log. `confidence` is that of the likeliest reading, and null where nothing was said."""
