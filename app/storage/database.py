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


class Database:
    def __init__(self, url: str) -> None:
        self.engine = engines.create_engine(url)

    def run(self, work: Callable[[sa.Connection], T]) -> T:
        """Do `work` in one transaction.

        Turns, versions and activations are numbered, and the number is in the primary key. Of two
        writers that read the same last number, one breaks that key and starts again. So does one
        whose connection died in the pool. A failed commit is never repeated: it may have landed.
        """
        for _ in range(ATTEMPTS):
            with self.engine.connect() as connection:
                try:
                    result = work(connection)
                except sa.exc.DBAPIError as error:
                    if _may_succeed_again(error):
                        continue
                    raise
                connection.commit()
                return result
        raise Conflict("Other requests kept changing the same thing. Send this one again.")

    def ping(self) -> None:
        self.run(lambda connection: connection.exec_driver_sql("SELECT 1").close())

    def prepare(self) -> None:
        """Bring the schema up to date, and put in what a new installation starts with."""
        engines.wait_for(self.engine)
        with self.engine.begin() as connection:
            schema.bring_up_to_date(connection)
        self.run(policies.install_shipped)


def _may_succeed_again(error: sa.exc.DBAPIError) -> bool:
    return (
        isinstance(error, sa.exc.IntegrityError)
        or error.connection_invalidated
        or getattr(error.orig, "sqlstate", None) == DEADLOCK
    )
