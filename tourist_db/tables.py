"""The SQL tables of towns and venues."""

import sqlalchemy as sa

metadata = sa.MetaData()

towns = sa.Table(
    "towns",
    metadata,
    sa.Column("name", sa.String(200), primary_key=True),
    sa.Column("revision", sa.Integer, nullable=False),
    sa.Column("extra_values", sa.JSON, nullable=False),
    sa.Column("synonyms", sa.JSON, nullable=False),
)

venues = sa.Table(
    "venues",
    metadata,
    sa.Column("town", sa.ForeignKey("towns.name"), primary_key=True),
    sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("facts", sa.JSON, nullable=False),
    sa.Column("latitude", sa.Double),
    sa.Column("longitude", sa.Double),
)
