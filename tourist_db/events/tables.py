"""The SQL tables of events."""

import sqlalchemy as sa

metadata = sa.MetaData()

programmes = sa.Table(
    "programmes",
    metadata,
    sa.Column("town", sa.String(200), primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
)

events = sa.Table(
    "events",
    metadata,
    sa.Column("town", sa.ForeignKey("programmes.town"), primary_key=True),
    sa.Column("ref", sa.String(200), primary_key=True),
    # A venue keeps its id through edits and imports, though its row is written anew.
    sa.Column("venue_id", sa.Integer),
    sa.Column("details", sa.JSON, nullable=False),
    sa.Column("meaning", sa.JSON, nullable=False),
    sa.Column("vector", sa.LargeBinary, nullable=False),
)
