"""Transactions."""

from collections.abc import Callable
from typing import TypeVar

import sqlalchemy as sa

from app.storage import schema
from cicerone.errors import Conflict
from cicerone.runtime import engines
from policy_store import store as policies

T = TypeVar("T")

ATTEMPTS = 10
DEADLOCK = "40P01"
CHECKPOINT_WAIT_MS = 100
"""Writers wait while a checkpoint waits for readers, so it gives up soon."""


class Database:
    """Two pools: visitors' quick transactions never queue behind an operator's long ones."""

    def __init__(self, url: str) -> None:
        self._url = url
        self.engine = engines.create_engine(url, engines.LONG)
        self._quick_engine = engines.create_engine(url, engines.QUICK)

    def run(self, work: Callable[[sa.Connection], T]) -> T:
        """Do `work` in one transaction.

        Versions and activations are numbered, and the number is in the primary key. Of two
        writers that read the same last number, one breaks that key and starts again. So does one
        whose connection died in the pool. A failed commit is never repeated: it may have landed.
        """
        return _transact(self.engine, work)

    def run_quick(self, work: Callable[[sa.Connection], T]) -> T:
        """Like `run`, for work that touches a few rows. It gives up on a frozen database sooner."""
        return _transact(self._quick_engine, work)

    def ping(self) -> None:
        self.run_quick(lambda connection: connection.scalar(sa.select(1)))

    def prepare(self) -> None:
        """Bring the schema up to date, and put in what a new installation starts with."""
        engines.wait_for(self.engine)
        unlimited = engines.create_engine(self._url)
        try:
            with unlimited.begin() as connection:  # a migration takes as long as it takes
                schema.bring_up_to_date(connection)
        finally:
            unlimited.dispose()
        self.run(policies.install_shipped)

    def erase_deleted(self) -> None:
        """Empty SQLite's write-ahead log, which still holds rows that were deleted or changed.

        A long reader, such as a backup, puts this off until housekeeping next calls it.
        """
        if self.engine.dialect.name == "sqlite":
            with self.engine.connect() as connection:
                connection.detach()  # so that its short timeout does not return to the pool
                connection.exec_driver_sql(f"PRAGMA busy_timeout={CHECKPOINT_WAIT_MS}")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.engine.dispose()
        self._quick_engine.dispose()


def _transact(engine: sa.Engine, work: Callable[[sa.Connection], T]) -> T:
    for _ in range(ATTEMPTS):
        with engine.connect() as connection:
            try:
                result = work(connection)
            except sa.exc.DBAPIError as error:
                if _may_succeed_again(error):
                    continue
                raise
            connection.commit()
            return result
    raise Conflict("Other requests kept changing the same thing. Send this one again.")


def _may_succeed_again(error: sa.exc.DBAPIError) -> bool:
    return (
        isinstance(error, sa.exc.IntegrityError)
        or error.connection_invalidated
        or getattr(error.orig, "sqlstate", None) == DEADLOCK
    )
