"""Edits that outlast imports, and the import that can be undone."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("towns", sa.Column("last_import", sa.JSON))
    op.create_table(
        "venue_edits",
        sa.Column("edition", sa.String(32), sa.ForeignKey("town_editions.id"), primary_key=True),
        sa.Column("id", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("edit", sa.JSON, nullable=False),
    )
