"""Changes to a town's events. This server uses one by the time that it is reported."""

from collections.abc import Sequence

from app.storage.catalog import Catalog
from app.storage.database import Database
from cicerone.errors import Invalid, NotFound
from cicerone.wire.events import EventReport
from cicerone.wire.towns import TownSettings
from tourist_db import editing as town_editing
from tourist_db import hours
from tourist_db.events import editing, store


def add(
    database: Database,
    catalog: Catalog,
    name: str,
    listing: editing.Listing,
    replace: bool = False,
    dry_run: bool = False,
) -> EventReport:
    catalog.refresh_towns()
    town = catalog.town(name)
    zone = town.timezone or hours.timezone_of(town.venues) or listing.timezone
    if zone is None:
        raise Invalid(
            f"{town.name} has no time zone, so the guide can't tell which events are over. Set "
            f'one first: PATCH /v1/towns/{town.name} with {{"timezone": "Europe/London"}}.'
        )
    if not town.timezone:
        zone = hours.check_timezone(zone)
        listing.notes.append(f"The town had no time zone, and gets {zone}.")
    programme = town.programme
    change = editing.plan(town, programme, listing, zone, replace)
    change.report.dry_run = dry_run
    if not dry_run and (change.entries or change.gone):
        if not town.timezone:
            settings = TownSettings(timezone=zone)
            database.run(lambda db: town_editing.change_settings(db, town, settings))
        revision = programme.revision
        database.run(lambda db: store.write(db, town.name, revision, change.entries, change.gone))
        catalog.refresh_towns()
    return change.report


def delete(database: Database, catalog: Catalog, name: str, refs: Sequence[str]) -> None:
    catalog.refresh_towns()
    town = catalog.town(name)
    if unknown := [ref for ref in refs if ref not in town.programme.by_ref]:
        raise NotFound(f"{town.name} has no event {unknown[0]!r}. List its events for the refs.")
    database.run(lambda db: store.write(db, town.name, town.programme.revision, [], refs))
    catalog.refresh_towns()
