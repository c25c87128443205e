"""Towns in SQL.

An import writes a whole new edition of the venues in short transactions, so that visitors' turns
get their share of SQLite's one write lock, and then points the town at it in one update. Every
change raises the town's revision, on condition that it is still the one that the writer read.
The edition before the last import is kept, so that the import can be undone.
"""

import secrets
import time
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import msgspec
import sqlalchemy as sa

from cicerone.errors import Conflict, NotFound
from cicerone.wire.imports import ImportMemory, LastImportInfo
from tourist_db.demo import DEMO_CUSTOMS
from tourist_db.notes import store as notes
from tourist_db.record import Customs, Edit, LastImport, TownRecord
from tourist_db.tables import editions, edits, towns, venues
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import vocabulary

ROWS_PER_TRANSACTION = 2500
PAUSE_SECONDS = 0.004
"""SQLite keeps no queue for its lock: waiting writers poll, and must find it free."""
READ_ATTEMPTS = 20
RECENT_EDITS = 64
"""A server that is more edits behind reads the whole town again."""
SMALL_TOWN = 300
"""Up to so many venues, indexing afresh is as quick, and moves the centre and the price bands."""

Transact = Callable[[Callable[[sa.Connection], Any]], Any]
"""Does some work in a transaction of its own."""


class Overtaken(Conflict):
    def __init__(self, town: str) -> None:
        super().__init__(f"Somebody else changed {town} meanwhile, so nothing was done. Try again.")


def revisions(connection: sa.Connection) -> dict[str, int]:
    """Every town and a number that rises whenever it changes."""
    query = sa.select(towns.c.name, towns.c.revision).where(towns.c.edition.is_not(None))
    return {row.name: row.revision for row in connection.execute(query)}


def head(connection: sa.Connection, name: str) -> TownRecord:
    """A town's record without its venues; an empty one where there is no such town."""
    row = connection.execute(sa.select(towns).where(towns.c.name == name)).first()
    if row is None:
        return TownRecord(name)
    customs = msgspec.convert(row.customs, Customs)
    last = msgspec.convert(row.last_import, LastImport | None)
    return TownRecord(name, [], customs, row.revision, row.next_id, row.edition, last)


def read(connection: sa.Connection, name: str) -> TownRecord:
    """One revision of a town, whole, whatever is being written meanwhile."""
    for _ in range(READ_ATTEMPTS):
        record = head(connection, name)
        read_edition(connection, record)
        if head(connection, name).revision == record.revision:
            return record
    raise Overtaken(name)


def catch_up(connection: sa.Connection, town: Town) -> Town | None:
    """A held town with the edits made since. None where it is to be read whole instead."""
    row = connection.execute(sa.select(towns).where(towns.c.name == town.name)).one()
    edited = [venue_id for revision, venue_id in row.recent_edits or () if revision > town.revision]
    if len(edited) == row.revision - town.revision and len(town.venues) > SMALL_TOWN:
        own = (venues.c.edition == row.edition) & venues.c.id.in_(edited)
        latest = {venue.id: venue for venue in _select(connection, own)}
        revised: Town | None = town
        for venue_id in edited:
            revised = revised and revised.revised(venue_id, latest.get(venue_id))
        if revised and head(connection, town.name).edition == row.edition:
            return revised
    return None


def read_edition(connection: sa.Connection, town: TownRecord) -> None:
    """Fill in the venues and edits of the record's edition."""
    town.venues = _select(connection, venues.c.edition == town.edition)
    rows = connection.execute(sa.select(edits).where(edits.c.edition == town.edition))
    town.edits = {row.id: msgspec.convert(row.edit, Edit) for row in rows}


def read_venue(connection: sa.Connection, town: TownRecord, venue_id: int) -> Venue:
    found = _select(connection, (venues.c.edition == town.edition) & (venues.c.id == venue_id))
    if not found:
        raise NotFound(f"{town.name} has no venue {venue_id}. Search its venues for the id.")
    return found[0]


def _select(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> list[Venue]:
    columns = [column for column in venues.c if column.name != "edition"]
    rows = connection.execute(sa.select(*columns).where(condition).order_by(venues.c.id))
    return [
        Venue(id_, facts, None if latitude is None else (latitude, longitude), source, source_id)
        for id_, facts, latitude, longitude, source, source_id in rows
    ]


def import_memory(connection: sa.Connection, name: str) -> ImportMemory:
    town = head(connection, name)
    edited = sa.select(sa.func.count()).where(edits.c.edition == town.edition)
    info = None
    if last := town.last_import:
        info = LastImportInfo(time=last.time, files=last.files, can_undo=bool(last.edition))
    return ImportMemory(
        revision=town.revision,
        map=town.customs.mapping,
        sheets=town.customs.sheets,
        edited=connection.scalar(edited) or 0,
        last=info,
        slots=sorted(vocabulary().slots),
    )


def create(connection: sa.Connection, name: str, places: Sequence[Venue]) -> None:
    """Put the demo town in, within the caller's transaction."""
    record = TownRecord(name, list(places), DEMO_CUSTOMS, next_id=max(v.id for v in places) + 1)
    publish(lambda work: work(connection), record)


def publish(transact: Transact, town: TownRecord) -> None:
    """Store a record's venues in place of the town's, all or nothing."""
    edition = town.edition = secrets.token_hex(6)
    opening = editions.insert().values(id=edition, town=town.name, revision=town.revision + 1)
    transact(lambda connection: connection.execute(opening))
    try:
        for start in range(0, len(town.venues), ROWS_PER_TRANSACTION):
            time.sleep(PAUSE_SECONDS if start else 0)
            part = town.venues[start : start + ROWS_PER_TRANSACTION]
            transact(partial(insert, edition=edition, places=part))
        for start in range(0, len(town.edits), ROWS_PER_TRANSACTION):
            some = dict(islice(town.edits.items(), start, start + ROWS_PER_TRANSACTION))
            transact(partial(_insert_edits, edition=edition, some=some))
    except Conflict:
        raise Overtaken(town.name) from None  # and the winner has swept this edition away
    transact(partial(_switch, town=town))
    town.revision += 1


def _switch(connection: sa.Connection, town: TownRecord) -> None:
    advance(connection, town)
    if town.filing:
        town.filing.store(connection, town.name)
        if notes.revisions(connection)[town.name] != town.notes.revision + 1:
            raise Overtaken(town.name)


def advance(connection: sa.Connection, town: TownRecord) -> None:
    """Store all but the venues as the next revision. Do this first: it takes the town's lock."""
    values = {
        "revision": town.revision + 1,
        "next_id": town.next_id,
        "edition": town.edition,
        "customs": msgspec.to_builtins(town.customs),
        "last_import": msgspec.to_builtins(town.last_import) if town.edition else None,
    }
    if not head(connection, town.name).revision:
        connection.execute(towns.insert().values(name=town.name, **values))
        return
    unchanged = (towns.c.name == town.name) & (towns.c.revision == town.revision)
    if not connection.execute(towns.update().where(unchanged).values(values)).rowcount:
        raise Overtaken(town.name)


def insert(connection: sa.Connection, edition: str | None, places: Sequence[Venue]) -> None:
    rows = [
        {
            "edition": edition,
            "id": place.id,
            "facts": place.facts,
            "latitude": place.position and place.position[0],
            "longitude": place.position and place.position[1],
            "source": place.source,
            "source_id": place.source_id,
        }
        for place in places
    ]
    connection.execute(venues.insert(), rows)


def note_edit(
    connection: sa.Connection, edition: str | None, venue_id: int, old: Venue | None
) -> None:
    """Mark a venue as edited by hand, so that imports leave it be and servers read it again.

    Do this after `advance`. `old` is None for a new venue.
    """
    of_town = towns.c.edition == edition
    row = connection.execute(sa.select(towns.c.revision, towns.c.recent_edits).where(of_town)).one()
    recent = [*(row.recent_edits or ()), [row.revision, venue_id]][-RECENT_EDITS:]
    connection.execute(towns.update().where(of_town).values(recent_edits=recent))
    own = (edits.c.edition == edition) & (edits.c.id == venue_id)
    stored = connection.scalar(sa.select(edits.c.edit).where(own))
    edit = Edit(old) if stored is None else msgspec.convert(stored, Edit)
    if not edit.is_recent:
        connection.execute(edits.delete().where(own))
        _insert_edits(connection, edition, {venue_id: Edit(edit.filed, True, old)})


def _insert_edits(connection: sa.Connection, edition: str | None, some: dict[int, Edit]) -> None:
    rows = [{"edition": edition, "id": n, "edit": msgspec.to_builtins(e)} for n, e in some.items()]
    connection.execute(edits.insert(), rows)


def remove(connection: sa.Connection, edition: str | None, venue_id: int) -> None:
    connection.execute(venues.delete().where(venues.c.edition == edition, venues.c.id == venue_id))


def sweep(transact: Transact) -> None:
    """Delete the editions that no undo needs, and those whose import failed or was overtaken."""
    spent = (
        sa.select(editions.c.id)
        .join(towns, towns.c.name == editions.c.town)
        .where(editions.c.revision <= towns.c.revision)
        .where(editions.c.id.is_distinct_from(towns.c.edition))
        .where(editions.c.id.is_distinct_from(towns.c.last_import["edition"].as_string()))
    )
    for edition in transact(lambda connection: connection.scalars(spent).all()):
        while transact(partial(_delete_some, edition=edition)):
            time.sleep(PAUSE_SECONDS)


def _delete_some(connection: sa.Connection, edition: str) -> bool:
    within = venues.c.edition == edition
    some = sa.select(venues.c.id).where(within).order_by(venues.c.id).limit(ROWS_PER_TRANSACTION)
    deleted = connection.execute(venues.delete().where(within, venues.c.id.in_(some))).rowcount
    if deleted < ROWS_PER_TRANSACTION:
        connection.execute(venues.delete().where(within))
        connection.execute(edits.delete().where(edits.c.edition == edition))
        connection.execute(editions.delete().where(editions.c.id == edition))
    return deleted == ROWS_PER_TRANSACTION
