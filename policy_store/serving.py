"""Who serves where. Activations are only ever appended, so they are also the history."""

import time
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import sqlalchemy as sa

from cicerone.errors import Conflict, NotFound
from cicerone.wire.policies import Activation, Serving
from policy_store import file_format, store
from policy_store.tables import activations

Split = dict[str, float]


def splits(connection: sa.Connection) -> dict[str, Split]:
    """What serves now, in each town that has had a policy activated."""
    town, number = activations.c.town, activations.c.number
    newest = sa.select(town, sa.func.max(number)).group_by(town)
    query = sa.select(town, activations.c.split).where(sa.tuple_(town, number).in_(newest))
    return {row.town: row.split for row in connection.execute(query)}


def default_split(connection: sa.Connection) -> Split:
    return {store.resolve(connection, store.DEFAULT): 1.0}


def current(connection: sa.Connection, town: str) -> Serving:
    rows = _rows(connection, town, 1)
    if rows:
        return _serving(town, rows[0].split, rows[0].since)
    return _serving(town, default_split(connection), None)


def history(connection: sa.Connection, town: str, limit: int) -> list[Serving]:
    """Newest first."""
    return [_serving(town, row.split, row.since) for row in _rows(connection, town, limit)]


def activate(connection: sa.Connection, town: str, activation: Activation) -> Serving:
    weights: Split = {}
    for reference, weight in (activation.split or {activation.policy or "": 1.0}).items():
        version = store.resolve(connection, reference)
        weights[version] = weights.get(version, 0.0) + weight
    split = {version: weight / sum(weights.values()) for version, weight in weights.items()}
    rows = _rows(connection, town, 1)
    if rows and rows[0].split == split:
        return current(connection, town)
    before = rows[0].split if rows else default_split(connection)
    if activation.replaces and list(before) != [store.resolve(connection, activation.replaces)]:
        raise Conflict(f"{town} is now served by {', '.join(before)}, not {activation.replaces}.")
    number = rows[0].number if rows else 0
    return _append(connection, town, number + 1, split, rolls_back_to=number)


def roll_back(connection: sa.Connection, town: str) -> Serving:
    """Undo the last activation that has not been undone. Number 0 is the default policy."""
    rows = _rows(connection, town, 1)
    if not rows or rows[0].rolls_back_to is None:
        raise Conflict(f"{town} has no earlier policy to roll back to.")
    wanted = (activations.c.town == town) & (activations.c.number == rows[0].rolls_back_to)
    earlier = connection.execute(sa.select(activations).where(wanted)).first()
    split = earlier.split if earlier else default_split(connection)
    for version in split:
        try:
            store.resolve(connection, version)
        except NotFound as error:
            raise Conflict(
                f"{version} served {town} before, but has been deleted. Activate another policy."
            ) from error
    further = earlier.rolls_back_to if earlier else None
    return _append(connection, town, rows[0].number + 1, split, rolls_back_to=further)


def forget(connection: sa.Connection, town: str) -> None:
    """Delete a town's history, which leaves its name with the default policy."""
    connection.execute(activations.delete().where(activations.c.town == town))


def _append(
    connection: sa.Connection, town: str, number: int, split: Split, rolls_back_to: int | None
) -> Serving:
    for version in split:
        file_format.read(store.fetch(connection, version))  # a damaged one never takes over
    now = time.time()
    connection.execute(
        activations.insert().values(
            town=town, number=number, split=split, rolls_back_to=rolls_back_to, since=now
        )
    )
    return _serving(town, split, now)


def _rows(connection: sa.Connection, town: str, limit: int) -> list[sa.Row[Any]]:
    query = sa.select(activations).where(activations.c.town == town)
    return list(connection.execute(query.order_by(activations.c.number.desc()).limit(limit)))


def _serving(town: str, split: Mapping[str, float], since: float | None) -> Serving:
    return Serving(
        town=town,
        policy=max(split, key=split.__getitem__),
        split=dict(split),
        since=None if since is None else datetime.fromtimestamp(since, UTC),
    )
