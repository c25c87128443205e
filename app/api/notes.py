"""FAQs, reviews and notices."""

from collections.abc import Sequence
from typing import Annotated
from urllib.parse import quote

from fastapi import APIRouter, Body, Path, Query, Response
from pydantic import ValidationError

from app.api.access import OPERATOR, Server
from cicerone.errors import Invalid, NotFound
from cicerone.wire.notes import (
    MAX_NOTES_PER_CALL,
    Note,
    NoteChange,
    NoteKind,
    NotePage,
    NotesReport,
)
from cicerone.wire.turns import Identifier
from cicerone.wire.validation import explain
from tourist_db.notes.filing import Directory, as_sent, file_notes
from tourist_db.notes.listing import notes_in_use
from tourist_db.notes.store import Filing
from tourist_db.town import Town

EXAMPLE = {"ref": "tips", "kind": "faq", "question": "Do I tip?", "text": "Ten percent is usual."}
Notes = Annotated[list[Note], Body(max_length=MAX_NOTES_PER_CALL, examples=[[EXAMPLE]])]
Ref = Annotated[str, Path(max_length=200)]

router = APIRouter(tags=["notes"], prefix="/v1/towns/{town}")


@router.post("/notes", dependencies=OPERATOR)
def add_notes(town: Identifier, notes: Notes, server: Server) -> NotesReport:
    """A note replaces any with its `ref`. One whose venue is unknown is skipped and reported."""
    return _file(server, _current(server, town), notes)


@router.get("/notes", dependencies=OPERATOR)
def list_notes(
    town: Identifier,
    server: Server,
    kind: NoteKind | None = None,
    venue: Annotated[str | None, Query(max_length=300, description="Its name.")] = None,
    q: Annotated[str | None, Query(max_length=200, description="A part of the words.")] = None,
    limit: Annotated[int, Query(ge=0, le=MAX_NOTES_PER_CALL)] = 50,
    offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
) -> NotePage:
    found = server.catalog.town(town)
    notes = notes_in_use(found, kind, venue, q)
    page = [as_sent(note, found.venue(note.venue_id)) for note in notes[offset : offset + limit]]
    return NotePage(total=len(notes), items=page)


@router.get(
    "/notes.csv",
    dependencies=OPERATOR,
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
)
def export_notes(town: Identifier, server: Server) -> Response:
    """A file that imports back the same."""
    from tourist_db.notes.sheets import to_csv

    found = server.catalog.town(town)
    file = to_csv(as_sent(note, found.venue(note.venue_id)) for note in notes_in_use(found))
    disposition = f"attachment; filename*=UTF-8''{quote(found.name, safe='')}-notes.csv"
    return Response(file, 200, {"Content-Disposition": disposition}, "text/csv")


@router.get("/notes/{ref:path}", dependencies=OPERATOR)
def get_note(town: Identifier, ref: Ref, server: Server) -> Note:
    found = server.catalog.town(town)
    if note := found.notes.by_ref.get(ref):
        return as_sent(note, found.venue(note.venue_id))
    raise NotFound(f"{town} has no note {ref!r}. List its notes for the ref.")


@router.patch("/notes/{ref:path}", dependencies=OPERATOR)
def change_note(town: Identifier, ref: Ref, change: NoteChange, server: Server) -> Note:
    found, changed = _current(server, town), change.model_dump(exclude_unset=True)
    if changed.keys() & {"venue", "venue_id"}:
        changed = {"venue": None, "venue_id": None} | changed
    try:
        note = Note.model_validate(get_note(town, ref, server).model_dump() | changed)
    except ValidationError as error:
        raise Invalid(explain(error.errors())) from None
    if skipped := _file(server, found, [note]).skipped:
        raise Invalid(skipped[0].reason)
    return get_note(town, ref, server)


@router.delete("/notes/{ref:path}", dependencies=OPERATOR, status_code=204)
def delete_note(town: Identifier, ref: Ref, server: Server) -> None:
    found = _current(server, town)
    get_note(town, ref, server)
    _store(server, found, Filing(removed=[ref]))


def _current(server: Server, town: str) -> Town:
    """The town with whatever another server has just written."""
    server.catalog.refresh_towns()
    return server.catalog.town(town)


def _file(server: Server, town: Town, notes: Sequence[Note]) -> NotesReport:
    filing = file_notes(notes, Directory(town.venues), town.notes)
    _store(server, town, filing)
    return filing.report


def _store(server: Server, town: Town, filing: Filing) -> None:
    """This server's turns use the change by the time that it answers."""
    server.database.run(lambda connection: filing.store(connection, town.name))
    server.catalog.refresh_towns()
