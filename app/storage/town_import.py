"""An import, in a process of its own.

There it can't hold up visitors' turns, a file that crashes a reader takes nothing else down, and
the memory goes back to the system afterwards. The order arrives on standard input, and the report
or the error leaves on standard output.
"""

import os
import subprocess
import sys
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import msgspec

from cicerone.errors import CiceroneError, TooLarge, Unavailable, error_for
from cicerone.runtime.process import settle_heap
from cicerone.wire.towns import ImportOptions, ImportReport

if TYPE_CHECKING:
    from app.storage.database import Database
    from tourist_db.record import TownRecord

MAX_SECONDS = 240
MAX_MEMORY_BYTES = 4 * 2**30


class Order(msgspec.Struct):
    database: str
    town: str
    options: str
    files: list[tuple[str, str]] | None
    """Each one's name, and where it is. None to undo the last import."""


def run(
    database: str, town: str, options: ImportOptions, files: list[tuple[str, str]] | None
) -> ImportReport:
    order = msgspec.json.encode(Order(database, town, options.model_dump_json(), files))
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=order,
            stdout=subprocess.PIPE,
            timeout=MAX_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise TooLarge(f"The import took over {MAX_SECONDS} s. Split the file.") from None
    if done.returncode:
        raise error_for(422, (
            f"The import stopped: a file is damaged, or needs over {MAX_MEMORY_BYTES >> 30} GiB to "
            "read. Save it again as CSV. The server's log has the cause."
        ))  # fmt: skip
    status, body = msgspec.json.decode(done.stdout, type=tuple[int, str])
    if status != 200:
        raise error_for(status, body)
    return ImportReport.model_validate_json(body)


def _leave(status: int, body: str) -> NoReturn:
    """At once: freeing a large town object by object takes time, and the server needs the room."""
    sys.stdout.buffer.write(msgspec.json.encode((status, body)))
    sys.stdout.flush()
    os._exit(0)


@dataclass(slots=True)
class Outcome:
    town: "TownRecord"
    report: ImportReport
    has_changed: bool = True


def carry_out(database: "Database", order: Order) -> Outcome:
    """Import or undo. If the town is edited meanwhile, start again from the edited town."""
    import sqlalchemy as sa

    from tourist_db import store
    from tourist_db.notes import store as notes

    options = ImportOptions.model_validate_json(order.options)
    try:
        while True:
            town = database.run(lambda connection: store.read(connection, order.town))
            town.notes = database.run(lambda connection: notes.read(connection, order.town))
            if order.files is None:
                outcome = _undo(database, town, options)
            else:
                outcome = _import(town, options, order.files)
            with suppress(store.Overtaken):
                if outcome.has_changed and not options.dry_run:
                    store.publish(database.run, town)
                outcome.report.revision = town.revision
                return outcome
    except sa.exc.OperationalError as error:
        raise Unavailable(
            f"The database failed ({error.orig}). Nothing has changed. If its disk is full, free "
            "some space and import again."
        ) from None


def _import(town: "TownRecord", options: ImportOptions, files: list[tuple[str, str]]) -> Outcome:
    from tourist_db.importing.plan import plan
    from tourist_db.notes.importing import remember
    from tourist_db.record import LastImport

    def state() -> object:
        """All but the files' names, so that the same rows again leave the last import to undo."""
        filed = {n: edit.filed and edit.filed.facts for n, edit in town.edits.items()}
        return [(v.id, v.facts, v.position, v.source_id) for v in town.venues], filed

    before, customs = state(), deepcopy(town.customs)
    report = plan(town, ((name, Path(path).read_bytes()) for name, path in files), options)
    names = [name for name, _ in files]
    town.last_import = LastImport(datetime.now(UTC), names, town.edition, customs, town.customs)
    remember(town, town.last_import)
    return Outcome(town, report, bool(town.filing) or (before, customs) != (state(), town.customs))


def _undo(database: "Database", town: "TownRecord", options: ImportOptions) -> Outcome:
    from tourist_db import store
    from tourist_db.importing import plan, undoing
    from tourist_db.notes import importing as notes
    from tourist_db.notes.store import last_written_at
    from tourist_db.record import TownRecord

    plan.check_revision(town, options.if_revision)
    last = undoing.last_import(town)
    earlier = TownRecord(town.name, edition=last.edition)
    database.run(lambda connection: store.read_edition(connection, earlier))
    report = undoing.undo(town, earlier, options.dry_run)
    if last.notes_revision:
        untouched = database.run(lambda db: last_written_at(db, town.name, last.notes_revision))
        notes.undo(town, last, untouched)
        report.note_changes = town.filing.report
    return Outcome(town, report)


def _main() -> None:
    from app.storage.database import Database

    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a tighter limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    settle_heap()
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    try:
        outcome = carry_out(Database(order.database), order)
        _leave(200, outcome.report.model_dump_json())
    except CiceroneError as error:
        _leave(error.status, str(error))


if __name__ == "__main__":
    _main()
