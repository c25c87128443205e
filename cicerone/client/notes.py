"""A town's FAQs, reviews and notices."""

from collections.abc import Iterable, Mapping
from typing import Any

from pydantic_core import to_json

from cicerone.client.connection import Connection, segment
from cicerone.client.towns import town_path
from cicerone.wire.notes import Note, NoteKind, NotePage, NotesReport


class Notes:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, town: str, notes: Iterable[Note | Mapping[str, Any]]) -> NotesReport:
        """A note replaces any with its `ref`. One whose venue is unknown is skipped."""
        path = town_path(town, "notes")
        return self._connection.call(NotesReport, "POST", path, to_json(list(notes)))

    def search(
        self,
        town: str,
        *,
        kind: NoteKind | None = None,
        venue: str | None = None,
        q: str | None = None,
        limit: int | None = None,
        offset: int | None = None,
    ) -> NotePage:
        query = {"kind": kind, "venue": venue, "q": q, "limit": limit, "offset": offset}
        return self._connection.call(NotePage, "GET", town_path(town, "notes"), query=query)

    def get(self, town: str, ref: str) -> Note:
        return self._connection.call(Note, "GET", town_path(town, "notes", segment(ref)))

    def change(self, town: str, ref: str, fields: Mapping[str, Any]) -> Note:
        """Fields that are left out stay as they are, and None takes one away."""
        path = town_path(town, "notes", segment(ref))
        return self._connection.call(Note, "PATCH", path, to_json(fields))

    def delete(self, town: str, ref: str) -> None:
        self._connection.send("DELETE", town_path(town, "notes", segment(ref)), repeatable=False)

    def export(self, town: str) -> bytes:
        """CSV that `towns.import_files` takes back."""
        return self._connection.send("GET", town_path(town, "notes.csv")).content
