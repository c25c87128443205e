"""The SQL tables of towns and venues."""

import sqlalchemy as sa

metadata = sa.MetaData()

towns = sa.Table(
    "towns",
    metadata,
    sa.Column("name", sa.String(200), primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("next_id", sa.Integer, nullable=False),
    # Null once the town is deleted. Its row stays, so that revisions and ids only ever rise.
    sa.Column("edition", sa.String(32)),
    sa.Column("customs", sa.JSON, nullable=False),
    sa.Column("last_import", sa.JSON),
    # Pairs of a revision and the one venue that it changed, so that servers need not read the rest.
    sa.Column("recent_edits", sa.JSON),
)

editions = sa.Table(
    "town_editions",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("town", sa.String(200), nullable=False),
    # The revision that it is written to become.
    sa.Column("revision", sa.Integer, nullable=False),
)

venues = sa.Table(
    "venues",
    metadata,
    sa.Column("edition", sa.ForeignKey("town_editions.id"), primary_key=True),
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("facts", sa.JSON, nullable=False),
    sa.Column("latitude", sa.Double),
    sa.Column("longitude", sa.Double),
    sa.Column("source", sa.Text),
    sa.Column("source_id", sa.Text),
)

edits = sa.Table(
    "venue_edits",
    metadata,
    sa.Column("edition", sa.ForeignKey("town_editions.id"), primary_key=True),
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("edit", sa.JSON, nullable=False),
)

feeds = sa.Table(
    "town_feeds",
    metadata,
    sa.Column("town", sa.String(200), primary_key=True),
    # Unix time. While a server is fetching, when another may take over.
    sa.Column("due", sa.Double, nullable=False),
    sa.Column("feed", sa.JSON, nullable=False),
    sa.Column("digest", sa.String(64), nullable=False),
    sa.Column("venues", sa.Integer, nullable=False),
    sa.Column("cells", sa.Integer, nullable=False),
)
