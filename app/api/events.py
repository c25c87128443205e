"""A town's events."""

from itertools import islice
from pathlib import PureWindowsPath
from typing import Annotated, Literal
from urllib.parse import quote

from fastapi import APIRouter, Body, File, Form, Query, Response, UploadFile

from app.api.access import OPERATOR, Server
from app.storage import event_edits
from cicerone.acts import canonical
from cicerone.errors import Invalid
from cicerone.wire.events import (
    MAX_EVENT_FILE_BYTES,
    MAX_EVENTS,
    DateOrder,
    Event,
    EventPage,
    EventReport,
    Showing,
    StoredEvent,
)
from cicerone.wire.turns import Identifier
from tourist_db import moments
from tourist_db.events import editing, exporting
from tourist_db.events.subjects import subject_of

MEDIA_TYPES = {"csv": "text/csv", "ics": "text/calendar"}

Text = Annotated[Identifier | None, Form()]
Flag = Annotated[bool, Form()]
_EXAMPLE = {
    "ref": "jazz",
    "title": "Friday Jazz",
    "start": "2027-01-08T20:00",
    "repeats": "FREQ=WEEKLY",
    "venue": "The Velvet Owl",
}

router = APIRouter(tags=["events"], prefix="/v1/towns/{town}")


@router.post("/events", dependencies=OPERATOR)
def add_events(
    town: Identifier,
    events: Annotated[list[Event], Body(max_length=MAX_EVENTS, examples=[[_EXAMPLE]])],
    server: Server,
) -> EventReport:
    """An event replaces the one with its `ref`. One with faulty times is skipped and reported."""
    listing = editing.Listing(list(enumerate(events, 1)))
    return event_edits.add(server.database, server.catalog, town, listing)


@router.post("/events/import", dependencies=OPERATOR, max_body_size=MAX_EVENT_FILE_BYTES)
def import_events(
    town: Identifier,
    server: Server,
    file: Annotated[UploadFile, File(description="iCalendar, a spreadsheet or schema.org.")],
    map: Annotated[list[Identifier], Form(default_factory=list, description="`COLUMN=FIELD`")],
    dates: Annotated[DateOrder | None, Form(description="For such as 03/04/2027.")] = None,
    encoding: Text = None,
    replace: Flag = False,
    dry_run: Flag = False,
) -> EventReport:
    """`replace` deletes the town's events that are not in the file."""
    from tourist_db.events.reading import files

    server.catalog.town(town)
    pairs = [[part.strip() for part in pair.rpartition("=")] for pair in map]
    if not all(column and field for column, _, field in pairs):
        raise Invalid("`map` takes COLUMN=FIELD, as in Anlass=title, or COLUMN=- to drop it.")
    name = PureWindowsPath(file.filename or "upload").name[:200]
    mapping = {column: field for column, _, field in pairs}
    listing = files.read(name, file.file.read(), mapping, dates, encoding)
    return event_edits.add(server.database, server.catalog, town, listing, replace, dry_run)


@router.get("/events", dependencies=OPERATOR)
def list_events(
    town: Identifier,
    server: Server,
    limit: Annotated[int, Query(ge=0, le=MAX_EVENTS)] = 100,
    offset: Annotated[int, Query(ge=0, le=MAX_EVENTS)] = 0,
) -> EventPage:
    """All of them: the next to be on first, and then those that are not offered."""
    found = server.catalog.town(town)
    coming = {showing.entry.ref: showing for showing in editing.on_offer(found)}
    rest = (entry for entry in found.programme.entries if entry.ref not in coming)
    entries = [*(showing.entry for showing in coming.values()), *rest]
    items = [
        StoredEvent(
            event=editing.as_listed(found, entry),
            kinds=entry.meaning.kinds,
            venue_id=venue.id if (venue := editing.venue_of(found, entry)) else None,
            next=coming[entry.ref].written()[0] if entry.ref in coming else None,
        )
        for entry in entries[offset : offset + limit]
    ]
    return EventPage(total=len(entries), items=items)


@router.delete("/events", dependencies=OPERATOR, status_code=204)
def delete_events(
    town: Identifier, ref: Annotated[list[Identifier], Query(max_length=100)], server: Server
) -> None:
    """Delete the events with these refs: all of them, or none."""
    event_edits.delete(server.database, server.catalog, town, ref)


@router.get(
    "/events/export",
    dependencies=OPERATOR,
    response_class=Response,
    responses={200: {"content": {media_type: {} for media_type in MEDIA_TYPES.values()}}},
)
def export_events(
    town: Identifier, server: Server, format: Literal["csv", "ics"] = "csv"
) -> Response:
    found = server.catalog.town(town)
    events = [editing.as_listed(found, entry) for entry in found.programme.entries]
    is_csv = format == "csv"
    file = exporting.to_csv(events) if is_csv else exporting.to_icalendar(events, found.timezone)
    disposition = f"attachment; filename*=UTF-8''{quote(found.name, safe='')}-events.{format}"
    return Response(file, 200, {"Content-Disposition": disposition}, MEDIA_TYPES[format])


@router.get("/whats-on")
def whats_on(
    town: Identifier,
    server: Server,
    when: Annotated[
        Identifier | None, Query(description="As `open`: `tonight`, `weekend`.")
    ] = None,
    about: Annotated[Identifier | None, Query(description="Such as `live music`.")] = None,
    limit: Annotated[int, Query(ge=0, le=100)] = 20,
) -> list[Showing]:
    """Open to all. Each event once, the soonest first; never one that is over or cancelled."""
    found = server.catalog.town(town)
    value = moments.resolve(canonical(when or ""), found.clock)
    if when and not value:
        raise Invalid("`when` takes `tonight`, `weekend`, a day such as `sunday`, or a date.")
    subject = subject_of(canonical(about or ""))
    span = moments.span(value or "", found.clock)
    fitting = editing.on_offer(found, span, lambda entry: subject.fits(entry.event, entry.meaning))
    return [
        Showing(event=editing.as_listed(found, showing.entry), start=start, end=end)
        for showing in islice(fitting, limit)
        for start, end in [showing.written()]
    ]
