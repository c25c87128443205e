"""Events in SQL. They have a revision of their own, so that a change rebuilds no town."""

from collections.abc import Collection, Sequence
from importlib.resources import files

import numpy as np
import sqlalchemy as sa

from cicerone.errors import Conflict
from cicerone.wire.events import Event
from tourist_db.events.programme import Entry, Programme
from tourist_db.events.subjects import Meaning, meaning_by_category
from tourist_db.events.tables import events, programmes
from tourist_db.venue import Venue

REFS_PER_STATEMENT = 500


def revisions(connection: sa.Connection) -> dict[str, int]:
    """For each town that has had events, a number that rises whenever they change."""
    return {row.town: row.revision for row in connection.execute(sa.select(programmes))}


def read(connection: sa.Connection, town: str, timezone: str | None) -> Programme:
    # The revision first: if a change slips in between, the next look reads again.
    revision = revisions(connection).get(town, 0)
    query = sa.select(events).where(events.c.town == town).order_by(events.c.ref)
    entries = [
        Entry(
            Event.model_validate(row.details),
            row.venue_id,
            Meaning(
                row.meaning["kinds"],
                row.meaning["possible_kinds"],
                np.frombuffer(row.vector, "<f2").astype(np.float32),
                frozenset(row.meaning["words"]),
            ),
        )
        for row in connection.execute(query)
    ]
    return Programme(entries, timezone, revision)


def write(
    connection: sa.Connection, town: str, seen: int, entries: Sequence[Entry], gone: Collection[str]
) -> None:
    """Store some events and delete others, if the town's events are still at revision `seen`."""
    if town not in revisions(connection):
        connection.execute(programmes.insert().values(town=town, revision=0))
    unchanged = (programmes.c.town == town) & (programmes.c.revision == seen)
    if not connection.execute(
        programmes.update().where(unchanged).values(revision=seen + 1)
    ).rowcount:
        raise Conflict(f"Somebody else changed the events of {town} meanwhile. Try again.")
    refs = [*gone, *(entry.ref for entry in entries)]
    for start in range(0, len(refs), REFS_PER_STATEMENT):
        some = events.c.ref.in_(refs[start : start + REFS_PER_STATEMENT])
        connection.execute(events.delete().where(events.c.town == town, some))
    rows = [
        {
            "town": town,
            "ref": entry.ref,
            "venue_id": entry.venue_id,
            "details": entry.event.model_dump(exclude_defaults=True),
            "meaning": {
                "kinds": entry.meaning.kinds,
                "possible_kinds": entry.meaning.possible_kinds,
                "words": sorted(entry.meaning.words),
            },
            "vector": entry.meaning.vector.astype("<f2").tobytes(),
        }
        for entry in entries
    ]
    if rows:
        connection.execute(events.insert(), rows)


def forget_town(connection: sa.Connection, town: str) -> None:
    connection.execute(events.delete().where(events.c.town == town))
    raised = programmes.update().where(programmes.c.town == town)
    connection.execute(raised.values(revision=programmes.c.revision + 1))


def add_demo(connection: sa.Connection, town: str, venues: Sequence[Venue]) -> None:
    """The demo town's events all have categories, so a first start need not load the encoder."""
    ids = {venue.name: venue.id for venue in venues}
    lines = files("tourist_db").joinpath("data/demo_events.jsonl").read_text("utf-8")
    listed = map(Event.model_validate_json, lines.splitlines())
    entries = [Entry(event, ids[event.venue or ""], meaning_by_category(event)) for event in listed]
    write(connection, town, 0, entries, ())
