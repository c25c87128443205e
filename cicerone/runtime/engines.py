"""SQL engines as the server and the worker both want them: durable, and quick to give up."""

import time
from dataclasses import dataclass
from typing import Any

import msgspec
import sqlalchemy as sa

from cicerone.errors import Unavailable

PATIENCE_SECONDS = 4
"""How long to wait for a lock or a free connection."""
AWAY = (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.TimeoutError)
"""What a database raises when it is down, locked, read-only or out of space."""

_POSTGRES = {
    "connect_timeout": 2,
    "tcp_user_timeout": 1000 * PATIENCE_SECONDS,
    "keepalives_idle": 5,
    "keepalives_interval": 1,
}
_PRAGMAS = ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON", "secure_delete=ON")


@dataclass(frozen=True)
class Timeouts:
    """On PostgreSQL, where the database or another of its clients may freeze."""

    answer_seconds: float
    """How long to wait for the answer to one statement."""
    idle_seconds: float
    """How long the database lets a silent transaction keep its locks."""


QUICK = Timeouts(answer_seconds=PATIENCE_SECONDS, idle_seconds=3)
"""A frozen server loses its locks before a turn that waits for them gives up."""
LONG = Timeouts(answer_seconds=15, idle_seconds=60)
"""For imports and reports. A server that is stopping waits longer than this for its requests."""


def create_engine(url: str, timeouts: Timeouts | None = None, **options: Any) -> sa.Engine:
    is_sqlite = url.startswith("sqlite")
    engine = sa.create_engine(
        url,
        connect_args={"timeout": PATIENCE_SECONDS} if is_sqlite else _POSTGRES,
        pool_timeout=PATIENCE_SECONDS,
        hide_parameters=True,
        json_serializer=lambda value: msgspec.json.encode(value).decode(),
        json_deserializer=msgspec.json.decode,
        **options,
    )
    if is_sqlite:
        sa.event.listen(engine, "connect", _configure_sqlite)
    elif timeouts:
        from cicerone.runtime.postgres import limit_waits

        lock_seconds = PATIENCE_SECONDS - 0.5  # so that the database's own refusal comes first
        limit_waits(engine, timeouts.answer_seconds, lock_seconds, timeouts.idle_seconds)
    return engine


def _configure_sqlite(connection: Any, _: object) -> None:
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def cause_of(error: Exception) -> str:
    """The driver's first line. The rest may quote what a visitor said."""
    return str(getattr(error, "orig", error)).partition("\n")[0]


def wait_for(engine: sa.Engine, seconds: float = 5) -> None:
    """At start. The database may be starting too, or another process switching it to WAL."""
    deadline = time.monotonic() + seconds
    while True:
        try:
            return engine.connect().close()
        except sa.exc.DatabaseError as error:
            if time.monotonic() > deadline or not isinstance(error, AWAY):
                raise Unavailable(
                    f"Can't open the database {engine.url}: {cause_of(error)}. "
                    "Check CICERONE_DATABASE_URL."
                ) from error
            time.sleep(0.1)
