"""An operator's changes to single venues and to a town's customs. Each is one transaction."""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from msgspec.structs import replace

from cicerone.acts import canonical
from cicerone.errors import Invalid, NotFound
from cicerone.wire.towns import Synonyms, TownSettings
from tourist_db import feeds, hours, store
from tourist_db.events import store as events
from tourist_db.importing.columns import Choices
from tourist_db.importing.meaning import understand
from tourist_db.importing.table import Table
from tourist_db.notes import store as notes
from tourist_db.record import Customs, TownRecord
from tourist_db.tables import towns
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import vocabulary


def _take(connection: sa.Connection, name: str) -> TownRecord:
    """Lock the town first, so that edits at the same time queue up and none is lost."""
    connection.execute(towns.update().where(towns.c.name == name).values(name=name))
    town = store.head(connection, name)
    if town.edition is None:
        raise NotFound(f"There is no town {name!r} any more.")
    return town


def _venue(fields: Mapping[str, Any], slots: Mapping[str, int]) -> Venue:
    """Read as a row of a file is, except that the town's own slots keep their names."""
    table = Table("venue", origin="operator")
    table.add(1, {slot: cell for slot, cell in fields.items() if slot != "id"})
    try:
        venues = understand(table, "", Choices(shown=slots), None).venues
    except Invalid as error:
        if "name" in fields:
            raise Invalid(f"That venue can't be read: {error}") from None
        venues = []
    if not venues or "type" not in venues[0].facts:
        raise Invalid('A venue needs a "name" of at most 300 characters, and a "type".')
    if table.notes:
        raise Invalid('A position needs both "latitude" and "longitude", in degrees.')
    venues[0].source = None
    return venues[0]


def add_venue(connection: sa.Connection, town: Town, fields: Mapping[str, Any]) -> Venue:
    venue = _venue(fields, town.ontology.coverage)
    record = _take(connection, town.name)
    venue.id, record.next_id = record.next_id, record.next_id + 1
    store.advance(connection, record)
    store.note_edit(connection, record.edition, venue.id, None)
    store.insert(connection, record.edition, [venue])
    return venue


def change_venue(
    connection: sa.Connection, town: Town, venue_id: int, fields: Mapping[str, Any], wholly: bool
) -> Venue:
    """Unless `wholly`, the slots that are not named stay, and null makes one unknown."""
    record = _take(connection, town.name)
    old = store.read_venue(connection, record, venue_id)
    slots = town.ontology.coverage | dict.fromkeys(old.facts, 1)
    if not wholly:
        given = {s if s in slots else vocabulary().slot(s): cell for s, cell in fields.items()}
        fields = old.flat() | given
    venue = _venue(fields, slots)
    venue.id, venue.source, venue.source_id = old.id, old.source, old.source_id
    store.advance(connection, record)
    store.note_edit(connection, record.edition, venue_id, old)
    store.remove(connection, record.edition, venue_id)
    store.insert(connection, record.edition, [venue])
    return venue


def delete_venue(connection: sa.Connection, town: Town, venue_id: int) -> None:
    record = _take(connection, town.name)
    old = store.read_venue(connection, record, venue_id)
    store.advance(connection, record)
    notes.forget_venue(connection, town.name, venue_id)
    store.note_edit(connection, record.edition, venue_id, old)
    store.remove(connection, record.edition, venue_id)


def change_synonyms(
    connection: sa.Connection, town: Town, synonyms: Synonyms, wholly: bool
) -> Synonyms:
    record = _take(connection, town.name)
    held = record.customs.synonyms
    if wholly:
        record.customs.synonyms = {}
    for column, by_value in synonyms.items():
        slot = column if town.can_search(column) else vocabulary().slot(column)
        values = town.names if slot == "name" else town.ontology.values.get(slot)
        if values is None:
            known = ", ".join(["name", *town.ontology.values])
            raise Invalid(
                f"{column!r} can't be searched by, so it takes no synonyms. Use: {known}."
            )
        for spelling, words in by_value.items():
            value = canonical(spelling)
            if value not in values and value not in held.get(slot, {}):
                raise Invalid(
                    f"No venue has the {slot} {spelling!r}. The town's own value comes first, as "
                    'in {"area": {"centre": ["old town"]}}.'
                )
            phrases = list(filter(None, map(canonical, words)))
            record.customs.absorb(Customs(synonyms={slot: {value: phrases}}))
    store.advance(connection, record)
    return record.customs.synonyms


def change_settings(connection: sa.Connection, town: Town, settings: TownSettings) -> None:
    timezone = settings.timezone and hours.check_timezone(settings.timezone)
    record = _take(connection, town.name)
    if "timezone" in settings.model_fields_set:
        record.customs.timezone = timezone
    if "credit" in settings.model_fields_set:
        record.customs.credit = settings.credit
    details = settings.office.model_dump(exclude_unset=True)
    changed = {name: (detail or "").strip() or None for name, detail in details.items()}
    record.customs.office = replace(record.customs.office, **changed)
    store.advance(connection, record)


def delete_town(connection: sa.Connection, town: Town) -> None:
    record = _take(connection, town.name)
    record.edition, record.customs = None, Customs()
    store.advance(connection, record)
    notes.forget_town(connection, town.name)
    events.forget_town(connection, town.name)
    feeds.stop(connection, town.name)
