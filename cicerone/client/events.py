"""A town's events."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

import httpx
from pydantic_core import to_json

from cicerone.client.connection import Connection
from cicerone.client.towns import town_path
from cicerone.errors import TooLarge
from cicerone.wire.events import (
    MAX_EVENT_FILE_BYTES,
    DateOrder,
    Event,
    EventPage,
    EventReport,
    Showing,
)


class Events:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def add(self, town: str, events: Sequence[Event]) -> EventReport:
        """Each replaces the event that has its `ref`."""
        return self._connection.call(
            EventReport, "POST", town_path(town, "events"), to_json(events)
        )

    def import_file(
        self,
        town: str,
        file: str | Path,
        *,
        map: Mapping[str, str] | None = None,
        dates: DateOrder | None = None,
        encoding: str | None = None,
        replace: bool = False,
        dry_run: bool = False,
    ) -> EventReport:
        """Read iCalendar, a spreadsheet or schema.org. `map` takes columns to an event's fields."""
        path = Path(file)
        if path.stat().st_size > MAX_EVENT_FILE_BYTES:
            raise TooLarge(
                f"A file of events has {MAX_EVENT_FILE_BYTES >> 20} MiB at most. Split it."
            )
        fields = {
            "map": [f"{column}={name}" for column, name in (map or {}).items()],
            "dates": dates,
            "encoding": encoding,
            "replace": replace,
            "dry_run": dry_run,
        }
        form = httpx.Request(
            "POST",
            self._connection.url,
            data={name: value for name, value in fields.items() if value is not None},
            files={"file": (path.name, path.read_bytes())},
        )
        route, media_type = town_path(town, "events", "import"), form.headers["content-type"]
        response = self._connection.send("POST", route, form.read(), None, False, media_type)
        return EventReport.model_validate_json(response.content)

    def all(self, town: str, limit: int | None = None, offset: int | None = None) -> EventPage:
        """The next to be on first, and then those that are over or cancelled."""
        query = {"limit": limit, "offset": offset}
        return self._connection.call(EventPage, "GET", town_path(town, "events"), query=query)

    def whats_on(
        self, town: str, when: str | None = None, about: str | None = None
    ) -> list[Showing]:
        query = {"when": when, "about": about}
        return self._connection.call(list[Showing], "GET", town_path(town, "whats-on"), query=query)

    def delete(self, town: str, *refs: str) -> None:
        path = town_path(town, "events")
        self._connection.send("DELETE", path, query={"ref": list(refs)}, repeatable=False)

    def export(self, town: str, format: Literal["csv", "ics"] = "csv") -> bytes:
        path = town_path(town, "events", "export")
        return self._connection.send("GET", path, query={"format": format}).content
