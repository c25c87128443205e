"""An operator's view of visitors' dialogues: lists, one in full, and deleting one."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any, NamedTuple

import sqlalchemy as sa

from app.storage.dialogues import first_id_at, unknown
from app.storage.judging import words_of
from app.storage.log import decode_reply, decode_said, decode_understood
from app.storage.tables import Outcome, dialogues, shortfalls, turns
from cicerone.wire.review import (
    DialoguePage,
    DialogueSummary,
    Ending,
    ReviewedDialogue,
    ReviewedTurn,
    Shortfall,
)

_INFERRED: dict[int, Ending] = {
    Outcome.UNMET: "unmet",
    Outcome.WAITING: "no-venue",
    Outcome.SERVED: "venue",
}
_SUMMARY = sa.select(*dialogues.c["id", "policy", "started_at", "spoken", "helped", "outcome"])


class Group(NamedTuple):
    """A stretch of the review index, within which ids are in order of time."""

    helped: bool | None
    outcome: int

    @property
    def ending(self) -> Ending:
        if self.helped is None:
            return _INFERRED.get(self.outcome, "no-venue")
        return "helped" if self.helped else "not-helped"

    def holds(self, town: str, since: float) -> sa.ColumnElement[bool]:
        helped = dialogues.c.helped
        return sa.and_(
            dialogues.c.town == town,
            helped.is_(None) if self.helped is None else helped == self.helped,
            dialogues.c.outcome == int(self.outcome),
            dialogues.c.id >= first_id_at(since),
        )


GROUPS = [Group(helped, outcome) for helped in (False, None, True) for outcome in _INFERRED]
"""The worst first."""


def page(
    connection: sa.Connection,
    town: str,
    since: float,
    only: Ending | None,
    after: str | None,
    limit: int,
) -> DialoguePage:
    """A page of dialogues. `after` is a group's number, a dot and the last id seen in it."""
    first, _, last_seen = (after or "0.").partition(".")
    rows: list[sa.Row[Any]] = []
    for number, group in enumerate(GROUPS):
        if number < int(first) or only not in (None, group.ending) or len(rows) > limit:
            continue
        query = _SUMMARY.where(group.holds(town, since)).order_by(dialogues.c.id.desc())
        if after and number == int(first):
            query = query.where(dialogues.c.id < last_seen)
        rows += connection.execute(query.limit(limit + 1 - len(rows)))
    items = _summaries(connection, rows[:limit])
    if len(rows) <= limit:
        return DialoguePage(items=items, next=None)
    last = rows[limit - 1]
    number = GROUPS.index(Group(last.helped, last.outcome))
    return DialoguePage(items=items, next=f"{number}.{last.id}")


def _summaries(connection: sa.Connection, rows: list[sa.Row[Any]]) -> list[DialogueSummary]:
    # A dialogue may open with the guide's greeting, or with a recording of nothing.
    first_turns = (
        sa.select(turns.c.dialogue_id, turns.c.said)
        .where(turns.c.dialogue_id.in_([row.id for row in rows]), turns.c.number <= 3)
        .order_by(turns.c.number.desc())
    )
    openings = {
        turn.dialogue_id: words
        for turn in connection.execute(first_turns)
        if (words := words_of(decode_said(turn.said)))
    }
    return [
        DialogueSummary(
            dialogue_id=row.id,
            policy=row.policy,
            started_at=datetime.fromtimestamp(row.started_at, UTC),
            turns=row.spoken,
            ending=Group(row.helped, row.outcome).ending,
            opening=openings.get(row.id, ""),
        )
        for row in rows
    ]


def read(connection: sa.Connection, dialogue_id: str) -> ReviewedDialogue:
    """A dialogue with what was understood at each turn, and what fell short."""
    header = connection.execute(_SUMMARY.where(dialogues.c.id == dialogue_id)).first()
    if header is None:
        raise unknown(dialogue_id)
    missed = defaultdict(list)
    for row in connection.execute(sa.select(shortfalls).filter_by(dialogue_id=dialogue_id)):
        missed[row.number].append(Shortfall.model_validate(row, from_attributes=True))
    logged = sa.select(turns).filter_by(dialogue_id=dialogue_id).order_by(turns.c.number)
    reviewed = [
        ReviewedTurn(
            turn=row.number,
            said=decode_said(row.said),
            understood=readings[0].acts
            if (readings := decode_understood(row.understood))
            else None,
            text=decode_reply(row.reply).text,
            shortfalls=missed[row.number],
        )
        for row in connection.execute(logged)
    ]
    return ReviewedDialogue(summary=_summaries(connection, [header])[0], turns=reviewed)


def delete(connection: sa.Connection, dialogue_id: str) -> None:
    """Delete a dialogue with its turns and shortfalls."""
    if not connection.execute(dialogues.delete().where(dialogues.c.id == dialogue_id)).rowcount:
        raise unknown(dialogue_id)
