"""Dialogues and their log."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "dialogues",
        sa.Column("id", sa.String(64), primary_key=True),
        sa.Column("town", sa.String(200), nullable=False),
        sa.Column("policy", sa.String(80), nullable=False),
        sa.Column("started_at", sa.Double, nullable=False),
        sa.Column("updated_at", sa.Double, nullable=False),
        sa.Column("turns", sa.Integer, nullable=False),
        sa.Column("done", sa.Boolean, nullable=False),
        sa.Column("helped", sa.Boolean),
        sa.Column("stage", sa.SmallInteger, nullable=False),
        sa.Column("sender", sa.String(64)),
        sa.Column("state", sa.Text, nullable=False),
    )
    op.create_table(
        "turns",
        sa.Column(
            "dialogue_id",
            sa.String(64),
            sa.ForeignKey("dialogues.id", ondelete="CASCADE"),
            primary_key=True,
        ),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False),
        sa.Column("said", sa.Text, nullable=False),
        sa.Column("understood", sa.Text, nullable=False),
        sa.Column("confidence", sa.Double),
        sa.Column("decision", sa.Text, nullable=False),
        sa.Column("reply", sa.Text, nullable=False),
    )
    op.create_index("ix_dialogues_review", "dialogues", ["town", "helped", "stage", "id"])
    for name, table, columns, condition in (
        ("ix_dialogues_sender", "dialogues", ["sender", "id"], sa.text("sender IS NOT NULL")),
        ("ix_turns_unclear", "turns", ["at"], sa.text("confidence < 0.5")),
    ):
        op.create_index(name, table, columns, sqlite_where=condition, postgresql_where=condition)
