"""Takes a town back to before its last import, keeping what has been edited since."""

from msgspec.structs import asdict, replace

from cicerone.errors import Conflict
from cicerone.wire.towns import ImportReport
from tourist_db.importing import edits, reporting
from tourist_db.record import Edit, LastImport, TownRecord


def last_import(town: TownRecord) -> LastImport:
    """The import that can be undone."""
    if town.last_import is None:
        raise Conflict(f"{town.name} has no import to undo. Only the last one can be, and once.")
    if town.last_import.edition is None:
        raise Conflict(f"The last import made {town.name}. To undo that, delete the town.")
    return town.last_import


def undo(town: TownRecord, earlier: TownRecord, dry_run: bool) -> ImportReport:
    """Change the record. `earlier` has the venues and edits that the import replaced."""
    last, before = last_import(town), town.venues
    served = {venue.id: venue for venue in before}
    venues = {venue.id: venue for venue in earlier.venues}
    kept = {venue_id: Edit(edit.filed) for venue_id, edit in earlier.edits.items()}
    for venue_id, edit in town.edits.items():
        edited, old = served.get(venue_id), venues.get(venue_id)
        if not edit.is_recent or (edit.imported and not old):
            continue
        kept.setdefault(venue_id, Edit(old))
        if not edited:
            venues.pop(venue_id, None)
        elif old:
            venues[venue_id] = edits.with_slots_of(
                old, edited, edits.differing(edit.imported, edited)
            )
        else:
            venues[venue_id] = edited
    town.venues, town.edits = sorted(venues.values(), key=lambda venue: venue.id), kept
    now, after = asdict(town.customs), asdict(last.customs_after)
    untouched = {
        name: v for name, v in asdict(last.customs_before).items() if now[name] == after[name]
    }
    town.customs, town.last_import = replace(town.customs, **untouched), None
    return reporting.report(town, before, served.keys(), dry_run)
