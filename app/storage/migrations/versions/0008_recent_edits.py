"""The venues that a town's latest revisions changed."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("towns", sa.Column("recent_edits", sa.JSON))
