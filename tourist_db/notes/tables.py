"""The SQL tables of notes."""

import sqlalchemy as sa

metadata = sa.MetaData()

notebooks = sa.Table(
    "notebooks",
    metadata,
    sa.Column("town", sa.String(200), primary_key=True),
    # Apart from the town's own revision, so that a changed note does not reload the venues.
    sa.Column("revision", sa.Integer, nullable=False),
)

notes = sa.Table(
    "notes",
    metadata,
    sa.Column("town", sa.String(200), primary_key=True),
    sa.Column("ref", sa.String(200), primary_key=True),
    # The notebook's revision when it was last written.
    sa.Column("revision", sa.Integer, nullable=False),
    # A venue keeps its id through edits and imports, while its row moves between editions.
    sa.Column("venue_id", sa.Integer),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("question", sa.Text),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("starts", sa.Date),
    sa.Column("ends", sa.Date),
    sa.Column("hours", sa.Text),
    sa.Column("source", sa.Text),
    sa.Column("vectors", sa.LargeBinary, nullable=False),
    sa.Index("ix_notes_revision", "town", "revision"),
)
