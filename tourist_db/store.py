"""Towns in SQL."""

from collections.abc import Sequence

import sqlalchemy as sa

from cicerone.errors import NotFound
from tourist_db.tables import towns, venues
from tourist_db.town import Town
from tourist_db.venue import Venue


def revisions(connection: sa.Connection) -> dict[str, int]:
    """Every town and a number that rises whenever it changes."""
    rows = connection.execute(sa.select(towns.c.name, towns.c.revision))
    return {row.name: row.revision for row in rows}


def load(connection: sa.Connection, name: str) -> Town:
    town = connection.execute(sa.select(towns).where(towns.c.name == name)).first()
    if town is None:
        known = ", ".join(sorted(revisions(connection)))
        raise NotFound(f"There is no town {name!r}. Import it, or choose one of: {known}.")
    rows = connection.execute(sa.select(venues).where(venues.c.town == name).order_by(venues.c.id))
    found = [
        Venue(row.id, row.facts, None if row.latitude is None else (row.latitude, row.longitude))
        for row in rows
    ]
    return Town(name, found, town.extra_values, town.synonyms, town.revision)


def create(connection: sa.Connection, name: str, places: Sequence[Venue]) -> None:
    connection.execute(towns.insert().values(name=name, revision=1, extra_values={}, synonyms={}))
    rows = [
        {"town": name, "id": place.id, "facts": place.facts}
        | dict(zip(("latitude", "longitude"), place.position or (None, None), strict=True))
        for place in places
    ]
    connection.execute(venues.insert(), rows)
