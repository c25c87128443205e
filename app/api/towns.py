"""Towns and their venues."""

from collections.abc import Callable
from typing import Annotated, Literal, TypeVar
from urllib.parse import quote

import sqlalchemy as sa
from fastapi import APIRouter, BackgroundTasks, Body, Path, Query, Request
from fastapi.responses import StreamingResponse
from pydantic import BeforeValidator

from app.api.access import OPERATOR, Server
from app.storage import housekeeping
from cicerone.errors import Conflict, Invalid, NotFound
from cicerone.wire.towns import (
    FlatVenue,
    Synonyms,
    TownDetails,
    TownInfo,
    TownSettings,
    TownSnapshot,
    VenueFields,
    VenuePage,
)
from cicerone.wire.turns import Identifier
from tourist_db import editing, exporting, store, summary
from tourist_db.search import search
from tourist_db.town import Town
from tourist_db.venue import Venue

PAGE = 50

T = TypeVar("T")
VenueId = Annotated[int, Path(ge=1, lt=2**31)]
Fields = Annotated[
    VenueFields,
    Body(examples=[{"name": "The Ferry Inn", "type": "bar", "latitude": 54.5, "longitude": 1.5}]),
]
Words = Annotated[Synonyms, Body(examples=[{"area": {"centre": ["old town"]}}])]
MEDIA_TYPES = {"csv": "text/csv", "geojson": "application/geo+json"}
MAX_SEARCH_TERMS = 100

router = APIRouter(tags=["towns"], prefix="/v1/towns")


@router.get("")
def list_towns(server: Server) -> list[TownInfo]:
    default = server.catalog.default_town
    return [summary.outline(town, town.name == default) for town in server.catalog.towns()]


@router.get("/{town}", dependencies=OPERATOR)
def describe_town(town: Identifier, server: Server) -> TownDetails:
    found = server.catalog.town(town)
    return summary.describe(found, found.name == server.catalog.default_town)


@router.get("/{town}/venues")
def search_venues(
    town: Identifier,
    request: Request,
    server: Server,
    limit: Annotated[
        int, Query(ge=0, le=10_000), BeforeValidator(lambda given: given or PAGE)
    ] = PAGE,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
    q: Annotated[str | None, Query(max_length=200, description="A part of the name.")] = None,
) -> VenuePage:
    """Any other parameter is a slot and its value: `?food=thai&food=indian&area=north`.

    `near` takes a venue's name or `latitude,longitude`, and puts the nearest first. `open` takes
    `now`, `sunday`, `friday 20:00` or a date.
    """
    found = server.catalog.town(town)
    terms = [t for t in request.query_params.multi_items() if t[0] not in ("limit", "offset", "q")]
    if len(terms) > MAX_SEARCH_TERMS:
        raise Invalid(f"A search has at most {MAX_SEARCH_TERMS} terms. Split it into several.")
    total, venues = search(found, terms, q, offset, limit)
    return VenuePage(total=total, items=[venue.flat() for venue in venues], credit=found.credit)


def _edit(server: Server, town: str, change: Callable[[sa.Connection, Town], T]) -> T:
    """This server shows the change by the time that it answers."""
    found = server.catalog.town(town)
    result = server.database.run(lambda connection: change(connection, found))
    server.catalog.refresh_towns()
    return result


def _as_served(server: Server, town: str, venue: Venue) -> FlatVenue:
    return (server.catalog.town(town).venue(venue.id) or venue).flat()


@router.post("/{town}/venues", dependencies=OPERATOR, status_code=201)
def add_venue(town: Identifier, fields: Fields, server: Server) -> FlatVenue:
    venue = _edit(server, town, lambda db, found: editing.add_venue(db, found, fields))
    return _as_served(server, town, venue)


@router.get("/{town}/venues/{id}", dependencies=OPERATOR)
def get_venue(town: Identifier, id: VenueId, server: Server) -> FlatVenue:
    if venue := server.catalog.town(town).venue(id):
        return venue.flat()
    raise NotFound(f"{town} has no venue {id}. Search its venues for the id.")


@router.put("/{town}/venues/{id}", dependencies=OPERATOR)
def replace_venue(town: Identifier, id: VenueId, fields: Fields, server: Server) -> FlatVenue:
    venue = _edit(server, town, lambda db, found: editing.change_venue(db, found, id, fields, True))
    return _as_served(server, town, venue)


@router.patch("/{town}/venues/{id}", dependencies=OPERATOR)
def change_venue(town: Identifier, id: VenueId, fields: Fields, server: Server) -> FlatVenue:
    """Slots that are left out stay as they are, and null makes one unknown."""
    venue = _edit(
        server, town, lambda db, found: editing.change_venue(db, found, id, fields, False)
    )
    return _as_served(server, town, venue)


@router.delete("/{town}/venues/{id}", dependencies=OPERATOR, status_code=204)
def delete_venue(town: Identifier, id: VenueId, server: Server) -> None:
    _edit(server, town, lambda db, found: editing.delete_venue(db, found, id))


@router.get("/{town}/synonyms", dependencies=OPERATOR)
def get_synonyms(town: Identifier, server: Server) -> Synonyms:
    name = server.catalog.town(town).name
    return server.database.run(lambda db: store.head(db, name)).customs.synonyms


@router.post("/{town}/synonyms", dependencies=OPERATOR)
def add_synonyms(town: Identifier, words: Words, server: Server) -> Synonyms:
    """Slot to value to visitors' other words for it."""
    return _edit(server, town, lambda db, found: editing.change_synonyms(db, found, words, False))


@router.put("/{town}/synonyms", dependencies=OPERATOR)
def replace_synonyms(town: Identifier, words: Words, server: Server) -> Synonyms:
    return _edit(server, town, lambda db, found: editing.change_synonyms(db, found, words, True))


@router.patch("/{town}", dependencies=OPERATOR)
def change_town(town: Identifier, settings: TownSettings, server: Server) -> TownDetails:
    _edit(server, town, lambda db, found: editing.change_settings(db, found, settings))
    return describe_town(town, server)


@router.delete("/{town}", dependencies=OPERATOR, status_code=204)
def delete_town(town: Identifier, server: Server, afterwards: BackgroundTasks) -> None:
    """Deletes its venues and synonyms. Its dialogues end, and stay in the log."""
    if server.catalog.town(town).name == server.catalog.default_town:
        raise Conflict(f"{town} is the default town. Set CICERONE_DEFAULT_TOWN to another first.")
    _edit(server, town, editing.delete_town)
    housekeeping.retire_deleted_towns(server.database)
    server.catalog.refresh_serving()
    afterwards.add_task(store.sweep, server.database.run)


@router.get(
    "/{town}/export",
    dependencies=OPERATOR,
    response_class=StreamingResponse,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def export_town(
    town: Identifier, server: Server, format: Literal["csv", "geojson"] = "csv"
) -> StreamingResponse:
    found = server.catalog.town(town)
    record = server.database.run(lambda db: store.read(db, found.name))
    parts = (
        exporting.to_csv(record) if format == "csv" else exporting.to_geojson(record, found.credit)
    )
    disposition = f"attachment; filename*=UTF-8''{quote(found.name, safe='')}.{format}"
    return StreamingResponse(parts, 200, {"Content-Disposition": disposition}, MEDIA_TYPES[format])


@router.get("/{town}/snapshot", dependencies=OPERATOR)
def snapshot(town: Identifier, server: Server) -> TownSnapshot:
    found = server.catalog.town(town)
    extra = {
        slot: [value for value, count in counts.items() if not count]
        for slot, counts in found.ontology.values.items()
    }
    venues = [venue.facts for venue in found.venues]
    return TownSnapshot(name=found.name, revision=found.revision, venues=venues, extra_values=extra)
