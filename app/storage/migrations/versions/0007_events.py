"""Events, and the revision of each town's programme."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table(
        "programmes",
        sa.Column("town", sa.String(200), primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "events",
        sa.Column("town", sa.String(200), sa.ForeignKey("programmes.town"), primary_key=True),
        sa.Column("ref", sa.String(200), primary_key=True),
        sa.Column("venue_id", sa.Integer),
        sa.Column("details", sa.JSON, nullable=False),
        sa.Column("meaning", sa.JSON, nullable=False),
        sa.Column("vector", sa.LargeBinary, nullable=False),
    )
