"""The SQL tables of policies. Times are seconds since the Unix epoch."""

import sqlalchemy as sa

metadata = sa.MetaData()

policies = sa.Table(
    "policies",
    metadata,
    sa.Column("name", sa.String(64), primary_key=True),
    sa.Column("version", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("kind", sa.String(40), nullable=False),
    sa.Column("space", sa.String(40), nullable=False),
    sa.Column("checksum", sa.String(80), nullable=False),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("deleted_at", sa.Double),
    sa.Column("provenance", sa.Text, nullable=False),
    sa.Column("file", sa.LargeBinary, nullable=False),
)
"""A deleted version keeps its row, so that its number is never given out again."""

drafts = sa.Table(
    "policy_drafts",
    metadata,
    sa.Column("checksum", sa.String(80), primary_key=True),
    sa.Column("created_at", sa.Double, nullable=False),
    sa.Column("file", sa.LargeBinary, nullable=False),
)

activations = sa.Table(
    "activations",
    metadata,
    sa.Column("town", sa.String(200), primary_key=True),
    sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
    sa.Column("split", sa.JSON, nullable=False),
    sa.Column("rolls_back_to", sa.Integer),
    sa.Column("since", sa.Double, nullable=False),
)
