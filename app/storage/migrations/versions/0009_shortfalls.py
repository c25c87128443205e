"""Dialogues get an inferred outcome and a count of the visitor's turns; shortfalls get a table."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

WAITING, UNMET, SERVED = 1, 2, 3
GREETED, OFFERED = 0, 2
# In a stored reply: nothing matched, a fact was unknown, or the visitor was not understood.
FELL_SHORT = ('"act":"canthelp"', '"value":"unknown"', '"act":"repeat"')


def upgrade() -> None:
    op.add_column(
        "dialogues", sa.Column("outcome", sa.SmallInteger, nullable=False, server_default="0")
    )
    op.add_column("dialogues", sa.Column("spoken", sa.Integer, nullable=False, server_default="0"))
    op.drop_index("ix_dialogues_review", "dialogues")
    _judge_logged_dialogues()
    op.create_index("ix_dialogues_review", "dialogues", ["town", "helped", "outcome", "id"])
    op.create_table(
        "shortfalls",
        sa.Column("dialogue_id", sa.String(64), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("place", sa.SmallInteger, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.String(20), nullable=False),
        sa.Column("words", sa.Text, nullable=False),
        sa.Column("venue_id", sa.Integer),
        sa.Column("venue", sa.Text),
        sa.Column("closed", sa.Boolean, nullable=False),
        sa.ForeignKeyConstraint(
            ["dialogue_id", "number"], ["turns.dialogue_id", "turns.number"], ondelete="CASCADE"
        ),
    )


def _judge_logged_dialogues() -> None:
    dialogues = sa.table("dialogues", *map(sa.column, ("id", "stage", "outcome", "spoken")))
    turns = sa.table("turns", *map(sa.column, ("dialogue_id", "confidence", "reply")))
    own = turns.c.dialogue_id == dialogues.c.id
    fell_short = sa.exists().where(own, sa.or_(*map(turns.c.reply.contains, FELL_SHORT)))
    op.execute(
        dialogues.update()
        .where(dialogues.c.stage != GREETED)
        .values(
            outcome=sa.case(
                (fell_short, UNMET), (dialogues.c.stage == OFFERED, SERVED), else_=WAITING
            ),
            spoken=sa.select(sa.func.count(turns.c.confidence)).where(own).scalar_subquery(),
        )
    )
