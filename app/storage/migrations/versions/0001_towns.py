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
        sa.Column("next_id", sa.Integer, nullable=False),
        sa.Column("edition", sa.String(32)),
        sa.Column("customs", sa.JSON, nullable=False),
    )
    op.create_table(
        "town_editions",
        sa.Column("id", sa.String(32), primary_key=True),
        sa.Column("town", sa.String(200), nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "venues",
        sa.Column("edition", sa.String(32), sa.ForeignKey("town_editions.id"), primary_key=True),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("facts", sa.JSON, nullable=False),
        sa.Column("latitude", sa.Double),
        sa.Column("longitude", sa.Double),
        sa.Column("source", sa.Text),
        sa.Column("source_id", sa.Text),
    )
