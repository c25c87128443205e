"""Towns and venues."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "towns",
        sa.Column("name", sa.String(200), primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("extra_values", sa.JSON, nullable=False),
        sa.Column("synonyms", sa.JSON, nullable=False),
    )
    op.create_table(
        "venues",
        sa.Column("town", sa.String(200), sa.ForeignKey("towns.name"), primary_key=True),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("facts", sa.JSON, nullable=False),
        sa.Column("latitude", sa.Double),
        sa.Column("longitude", sa.Double),
    )
