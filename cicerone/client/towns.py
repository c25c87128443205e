"""Towns and their venues."""

import io
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import httpx
from pydantic_core import to_json

from cicerone.client.connection import Connection, segment
from cicerone.errors import Invalid, NotFound, TooLarge
from cicerone.wire.imports import ImportMemory
from cicerone.wire.towns import (
    MAX_FILES,
    MAX_UPLOAD_BYTES,
    FlatVenue,
    ImportReport,
    OfficeDetails,
    Synonyms,
    TownDetails,
    TownInfo,
    TownSnapshot,
    VenuePage,
)


def town_path(town: str, *rest: object) -> str:
    if "/" in town or not town.strip(". "):
        raise Invalid(f"{town!r} can't name a town. Use letters, digits, spaces and hyphens.")
    return "/".join(["/v1/towns", segment(town), *map(str, rest)])


def _zipped(*paths: Path) -> bytes:
    """Files, and the files within folders, as one upload."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for number, path in enumerate(paths):
            if path.is_file():
                archive.write(path, f"{number}/{path.name}")
            for file in sorted(path.rglob("*")):
                inner = file.relative_to(path)
                if file.is_file() and not any(part.startswith(".") for part in inner.parts):
                    archive.write(file, inner)
    if packed.getvalue().startswith(b"PK\5\6"):
        raise Invalid(f"The folder {paths[0]} has no files in it.")
    return packed.getvalue()


class Towns:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def all(self) -> list[TownInfo]:
        return self._connection.call(list[TownInfo], "GET", "/v1/towns")

    def default(self) -> str:
        """The name of the town that a dialogue is in unless it names another."""
        for town in self.all():
            if town.default:
                return town.name
        raise NotFound("The server's default town has not been imported. Name a town.")

    def get(self, town: str) -> TownDetails:
        return self._connection.call(TownDetails, "GET", town_path(town))

    def change_office(self, town: str, details: Mapping[str, str | None]) -> OfficeDetails:
        """Details that are left out stay as they are, and None takes one away."""
        body = to_json({"office": details})
        return self._connection.call(TownDetails, "PATCH", town_path(town), body).office

    def delete(self, town: str) -> None:
        self._connection.send("DELETE", town_path(town), repeatable=False)

    def import_files(
        self,
        town: str,
        files: Iterable[str | Path] = (),
        *,
        type: str | None = None,
        ontology: str | Path | None = None,
        map: Mapping[str, str] | None = None,
        sheets: Mapping[str, str] | None = None,
        dry_run: bool = False,
        replace: bool = False,
        overwrite_edits: bool = False,
        if_revision: int | None = None,
        timezone: str | None = None,
        encoding: str | None = None,
        osm: str | None = None,
    ) -> ImportReport:
        """Make a town or update it, all or nothing. A folder stands for the files in it.

        `map` takes a column to a slot, `-` (private) or `+` (public), and `sheets` a sheet to `-`
        or `+`. The town remembers both, until `?` is given. With a dry run's `revision` as
        `if_revision`, this raises `Conflict` if the town has changed since.
        """
        paths = [Path(file) for file in (*files, *([ontology] if ontology else ()))]
        loose = [path for path in paths if not path.is_dir()]
        packed = [(path.resolve().name, _zipped(path)) for path in paths if path.is_dir()]
        if len(paths) > MAX_FILES:
            packed, loose = [*packed, ("files", _zipped(*loose))], []
        size = sum(path.stat().st_size for path in loose) + sum(len(data) for _, data in packed)
        if size > MAX_UPLOAD_BYTES:
            raise TooLarge(
                f"An import takes {MAX_UPLOAD_BYTES >> 20} MiB at most. Send the files one at a "
                "time, or save them as CSV."
            )
        fields = {
            "type": type,
            "map": [f"{column}={slot}" for column, slot in (map or {}).items()],
            "sheet": [f"{sheet}={choice}" for sheet, choice in (sheets or {}).items()],
            "dry_run": dry_run,
            "overwrite_edits": overwrite_edits,
            "if_revision": if_revision,
            "replace": replace,
            "timezone": timezone,
            "encoding": encoding,
            "osm": osm,
        }
        form = httpx.Request(
            "POST",
            self._connection.url,
            data={name: value for name, value in fields.items() if value is not None},
            files=[
                ("files", file) for file in (*((p.name, p.read_bytes()) for p in loose), *packed)
            ],
        )
        response = self._connection.send(
            "POST",
            town_path(town, "import"),
            form.read(),
            None,
            False,
            form.headers["content-type"],
        )
        return ImportReport.model_validate_json(response.content)

    def import_memory(self, town: str) -> ImportMemory:
        """The remembered choices for columns and sheets, and the last import."""
        return self._connection.call(ImportMemory, "GET", town_path(town, "import"))

    def undo_import(
        self, town: str, *, dry_run: bool = False, if_revision: int | None = None
    ) -> ImportReport:
        """Take back the last import. Edits made since then stay."""
        path, query = (
            town_path(town, "import", "undo"),
            {"dry_run": dry_run, "if_revision": if_revision},
        )
        return self._connection.call(ImportReport, "POST", path, query=query, repeatable=False)

    def export(self, town: str, format: Literal["csv", "geojson"] = "csv") -> bytes:
        return self._connection.send(
            "GET", town_path(town, "export"), query={"format": format}
        ).content

    def venues(
        self,
        town: str,
        /,
        limit: int | None = None,
        offset: int | None = None,
        **wanted: str | Sequence[str],
    ) -> VenuePage:
        query = {"limit": limit, "offset": offset, **wanted}
        return self._connection.call(VenuePage, "GET", town_path(town, "venues"), query=query)

    def add_venue(self, town: str, fields: Mapping[str, Any]) -> FlatVenue:
        path = town_path(town, "venues")
        return self._connection.call(FlatVenue, "POST", path, to_json(fields), repeatable=False)

    def change_venue(self, town: str, venue_id: int, fields: Mapping[str, Any]) -> FlatVenue:
        """Slots that are left out stay as they are, and None makes one unknown."""
        path = town_path(town, "venues", venue_id)
        return self._connection.call(FlatVenue, "PATCH", path, to_json(fields))

    def delete_venue(self, town: str, venue_id: int) -> None:
        self._connection.send("DELETE", town_path(town, "venues", venue_id), repeatable=False)

    def add_synonyms(self, town: str, synonyms: Synonyms) -> Synonyms:
        return self._connection.call(
            Synonyms, "POST", town_path(town, "synonyms"), to_json(synonyms)
        )

    def snapshot(self, town: str) -> TownSnapshot:
        return self._connection.call(TownSnapshot, "GET", town_path(town, "snapshot"))
