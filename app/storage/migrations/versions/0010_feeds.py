"""The feeds that towns follow."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.create_table(
        "town_feeds",
        sa.Column("town", sa.String(200), primary_key=True),
        sa.Column("due", sa.Double, nullable=False),
        sa.Column("feed", sa.JSON, nullable=False),
        sa.Column("digest", sa.String(64), nullable=False),
        sa.Column("venues", sa.Integer, nullable=False),
        sa.Column("cells", sa.Integer, nullable=False),
    )
