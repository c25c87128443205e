"""Each town's looks, greeting and allowed sites."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    op.create_table(
        "appearances",
        sa.Column("town", sa.String(200), primary_key=True),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("logo", sa.Text),
    )
