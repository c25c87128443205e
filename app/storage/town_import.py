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
from pathlib import Path
from typing import NoReturn

import msgspec

from cicerone.errors import CiceroneError, TooLarge, Unavailable, error_for
from cicerone.runtime.process import settle_heap
from cicerone.wire.towns import ImportOptions, ImportReport

MAX_SECONDS = 240
MAX_MEMORY_BYTES = 4 * 2**30


class Order(msgspec.Struct):
    database: str
    town: str
    options: str
    files: list[tuple[str, str]]
    """Each one's name, and where it is."""


def run(
    database: str, town: str, options: ImportOptions, files: list[tuple[str, str]]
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


def _carry_out(order: Order) -> NoReturn:
    import sqlalchemy as sa

    from app.storage.database import Database
    from tourist_db import store
    from tourist_db.importing.plan import plan

    options = ImportOptions.model_validate_json(order.options)
    database = Database(order.database)
    try:
        while True:
            town = database.run(lambda connection: store.read(connection, order.town))
            uploads = ((name, Path(path).read_bytes()) for name, path in order.files)
            before = list(town.venues), deepcopy(town.customs)
            report = plan(town, uploads, options)
            if options.dry_run or before == (town.venues, town.customs):
                _leave(200, report.model_dump_json())
            with suppress(store.Overtaken):
                store.publish(database.run, town)
                _leave(200, report.model_dump_json())
    except sa.exc.OperationalError as error:
        raise Unavailable(f"The database failed ({error.orig}). Nothing has changed.") from None


def _main() -> None:
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a tighter limit is in force already
            resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    settle_heap()
    order = msgspec.json.decode(sys.stdin.buffer.read(), type=Order)
    try:
        _carry_out(order)
    except CiceroneError as error:
        _leave(error.status, str(error))


if __name__ == "__main__":
    _main()
