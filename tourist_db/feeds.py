"""The feeds that towns follow, in SQL."""

from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sa

from cicerone.errors import NotFound
from cicerone.wire.feeds import Feed
from tourist_db.tables import feeds


@dataclass(slots=True)
class Followed:
    feed: Feed
    digest: str
    """Of the last file that was imported. The same again is not, so that an undo holds."""
    venues: int
    cells: int
    """That file's size, against which the next one's is judged."""


def read(connection: sa.Connection, town: str) -> Followed:
    row = connection.execute(sa.select(feeds).where(feeds.c.town == town)).first()
    if row is None:
        raise NotFound(f"{town} follows no feed. Give it an address to follow.")
    return Followed(Feed.model_validate(row.feed), row.digest, row.venues, row.cells)


def _values(followed: Followed) -> dict[str, object]:
    return {
        "due": followed.feed.next.timestamp(),
        "feed": followed.feed.model_dump(mode="json"),
        "digest": followed.digest,
        "venues": followed.venues,
        "cells": followed.cells,
    }


def start(connection: sa.Connection, town: str, followed: Followed) -> None:
    stop(connection, town)
    connection.execute(feeds.insert().values(town=town, **_values(followed)))


def update(connection: sa.Connection, town: str, followed: Followed) -> None:
    """Does nothing if the town has meanwhile stopped following, or follows with other settings."""
    row = connection.scalar(sa.select(feeds.c.feed).where(feeds.c.town == town).with_for_update())
    if row and Feed.model_validate(row).settings == followed.feed.settings:
        connection.execute(feeds.update().where(feeds.c.town == town).values(_values(followed)))


def stop(connection: sa.Connection, town: str) -> None:
    connection.execute(feeds.delete().where(feeds.c.town == town))


def claim(connection: sa.Connection, now: datetime, until: datetime) -> str | None:
    """A town whose fetch is due, which no other server will take before `until`."""
    is_due = feeds.c.due <= now.timestamp()
    town: str | None = connection.scalar(
        sa.select(feeds.c.town).where(is_due).order_by(feeds.c.due)
    )
    taking = feeds.update().where(feeds.c.town == town, is_due).values(due=until.timestamp())
    return town if town and connection.execute(taking).rowcount else None
