"""How real visitors fared with each policy that served them."""

import math
from datetime import datetime
from typing import Any

import sqlalchemy as sa

from app.storage.dialogues import first_id_at
from app.storage.tables import GREETED, OFFERED, Outcome, dialogues
from cicerone.intervals import around_mean, wilson
from cicerone.wire.policies import Period, Serving, VisitorOutcomes
from policy_store import serving

_TOTALS = (
    sa.select(
        dialogues.c.policy,
        sa.func.count().label("dialogues"),
        sa.func.count().filter(dialogues.c.stage == OFFERED).label("offered"),
        sa.func.count().filter(dialogues.c.outcome == int(Outcome.SERVED)).label("served"),
        sa.func.count(dialogues.c.helped).label("rated"),
        sa.func.count().filter(dialogues.c.helped).label("helped"),
        sa.func.sum(dialogues.c.spoken).label("turns"),
        sa.func.sum(dialogues.c.spoken * dialogues.c.spoken).label("turns_squared"),
    )
    .where(dialogues.c.stage != GREETED)
    .group_by(dialogues.c.policy)
    .order_by(dialogues.c.policy)
)


def periods(connection: sa.Connection, town: str, limit: int) -> list[Period]:
    """Outcomes under each activation, newest first. Only policies in one split compare fairly."""
    served = serving.history(connection, town, limit)
    if len(served) < limit:
        split = serving.default_split(connection)
        served.append(Serving(town=town, policy=next(iter(split)), split=split, since=None))
    ends = [None, *(entry.since for entry in served)]
    return [
        Period(**dict(entry), until=until, outcomes=_between(connection, town, entry.since, until))
        for entry, until in zip(served, ends, strict=False)
    ]


def _between(
    connection: sa.Connection, town: str, since: datetime | None, until: datetime | None
) -> list[VisitorOutcomes]:
    # Appending nothing to the town keeps SQLite off its index, and on the range of ids.
    query = _TOTALS.where(dialogues.c.town + "" == town)
    if since:
        query = query.where(dialogues.c.id >= first_id_at(since.timestamp()))
    if until:
        query = query.where(dialogues.c.id < first_id_at(until.timestamp()))
    return [_outcomes(row) for row in connection.execute(query)]


def _outcomes(row: sa.Row[*tuple[Any, ...]]) -> VisitorOutcomes:
    count = row.dialogues
    turns = row.turns / count
    deviation = math.sqrt(max(row.turns_squared / count - turns**2, 0))
    helped = row.helped / row.rated if row.rated else None
    return VisitorOutcomes(
        policy=row.policy,
        dialogues=count,
        offered=row.offered / count,
        offered_interval=wilson(row.offered / count, count),
        served=row.served / count,
        served_interval=wilson(row.served / count, count),
        turns=turns,
        turns_interval=around_mean(turns, deviation, count),
        rated=row.rated,
        helped=helped,
        helped_interval=None if helped is None else wilson(helped, row.rated),
    )
