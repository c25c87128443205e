"""FAQs, reviews and notices."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "notebooks",
        sa.Column("town", sa.String(200), primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
    )
    op.create_table(
        "notes",
        sa.Column("town", sa.String(200), primary_key=True),
        sa.Column("ref", sa.String(200), primary_key=True),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("venue_id", sa.Integer),
        sa.Column("kind", sa.String(16), nullable=False),
        sa.Column("question", sa.Text),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("starts", sa.Date),
        sa.Column("ends", sa.Date),
        sa.Column("hours", sa.Text),
        sa.Column("source", sa.Text),
        sa.Column("vectors", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_notes_revision", "notes", ["town", "revision"])
