"""Importing a town from uploaded files or from OpenStreetMap."""

import asyncio
import shutil
from functools import cache
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, BackgroundTasks, File, Form, Query, UploadFile

from app.api.access import OPERATOR, Server
from app.storage import town_import
from cicerone.acts import canonical
from cicerone.errors import Invalid, TooLarge
from cicerone.wire.imports import ImportMemory
from cicerone.wire.towns import MAX_FILES, MAX_UPLOAD_BYTES, ImportOptions, ImportReport
from cicerone.wire.turns import Identifier
from tourist_db import store

if TYPE_CHECKING:
    from tourist_db.importing.osm import OpenStreetMap

Text = Annotated[Identifier | None, Form()]
Flag = Annotated[bool, Form()]

router = APIRouter(tags=["towns"])


@router.post("/v1/towns/{town}/import", dependencies=OPERATOR, max_body_size=MAX_UPLOAD_BYTES)
async def import_town(
    town: Identifier,
    server: Server,
    afterwards: BackgroundTasks,
    files: Annotated[list[UploadFile], File(default_factory=list)],
    map: Annotated[list[Identifier], Form(default_factory=list, description="`COLUMN=SLOT`")],
    sheet: Annotated[list[Identifier], Form(default_factory=list, description="`NAME=-` or `+`")],
    type: Text = None,
    dry_run: Flag = False,
    replace: Flag = False,
    overwrite_edits: Flag = False,
    if_revision: Annotated[int | None, Form(ge=0)] = None,
    timezone: Text = None,
    encoding: Text = None,
    osm: Text = None,
) -> ImportReport:
    """Makes the town or updates it, all or nothing. One of the files may be an ontology.

    `type` is for venues that have none. `replace` deletes the venues that are not in the files.
    `osm` names a town to fetch from OpenStreetMap. The town remembers `map` and `sheet`. With the
    `revision` of a dry run as `if_revision`, a town that has changed since gets a 409.
    """
    name = name_for_town(town)
    if not files and not osm:
        raise Invalid("There is nothing to import. Send `files`, or name a town in `osm`.")
    if len(files) > MAX_FILES:
        raise TooLarge(f"An import takes {MAX_FILES} files at most. Send them as one zip.")
    options = ImportOptions(
        type=type,
        map=_mapping(map),
        sheets=_mapping(sheet),
        dry_run=dry_run,
        overwrite_edits=overwrite_edits,
        if_revision=if_revision,
        replace=replace,
        timezone=timezone,
        encoding=encoding,
    )
    async with server.importing:
        report = await asyncio.to_thread(_import, server, name, options, files, osm)
    return await _served(server, report, afterwards)


@router.get("/v1/towns/{town}/import", dependencies=OPERATOR)
def import_memory(town: Identifier, server: Server) -> ImportMemory:
    """The remembered choices for columns and sheets, and the last import."""
    name = server.catalog.town(town).name
    return server.database.run(lambda connection: store.import_memory(connection, name))


@router.post("/v1/towns/{town}/import/undo", dependencies=OPERATOR)
async def undo_import(
    town: Identifier,
    server: Server,
    afterwards: BackgroundTasks,
    dry_run: bool = False,
    if_revision: Annotated[int | None, Query(ge=0)] = None,
) -> ImportReport:
    """Takes back the last import, with its choices. Edits made since then stay."""
    name = server.catalog.town(town).name
    options = ImportOptions(dry_run=dry_run, if_revision=if_revision)
    async with server.importing:
        database = server.settings.database
        report = await asyncio.to_thread(town_import.run, database, name, options, None)
    return await _served(server, report, afterwards)


def name_for_town(given: str) -> str:
    name = canonical(given)
    if not name.strip(".") or not name.isprintable() or len(name) > 200:
        raise Invalid("A town's name needs letters or digits, and at most 200 of them.")
    return name


async def _served(server: Server, report: ImportReport, tasks: BackgroundTasks) -> ImportReport:
    report.town.default = report.town.name == server.catalog.default_town
    if not report.dry_run:
        await asyncio.to_thread(server.catalog.refresh_towns)
        tasks.add_task(store.sweep, server.database.run)
    return report


def _mapping(pairs: list[str]) -> dict[str, str]:
    mapping = {}
    for pair in pairs:
        column, _, slot = (part.strip() for part in pair.rpartition("="))
        if not (column and slot):
            raise Invalid(
                f"{pair!r} is not COLUMN=SLOT, as in Betrieb=name, or NAME=- to leave it out."
            )
        mapping[column] = slot
    return mapping


def _import(
    server: Server, town: str, options: ImportOptions, uploads: list[UploadFile], osm: str | None
) -> ImportReport:
    settings, files = server.settings, []
    if osm:
        source = _osm(settings.nominatim_url, settings.overpass_url, settings.data_dir / "osm")
        place, path = source.fetch(osm)
        files.append((f"OpenStreetMap: {place}", str(path)))
    with TemporaryDirectory(prefix="cicerone-import-") as folder:
        for number, upload in enumerate(uploads):
            path = Path(folder, str(number))
            with path.open("wb") as copy:
                shutil.copyfileobj(upload.file, copy)
            name = PureWindowsPath(upload.filename or "").name[:200].replace("\0", "")
            files.append((name or "upload", str(path)))
        return town_import.run(settings.database, town, options, files)


@cache
def _osm(nominatim_url: str, overpass_url: str, cache_folder: Path) -> "OpenStreetMap":
    from tourist_db.importing.osm import OpenStreetMap

    return OpenStreetMap(nominatim_url, overpass_url, cache_folder)
