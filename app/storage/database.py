"""Transactions and migrations."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

import sqlalchemy as sa

from cicerone import engines
from cicerone.errors import Conflict, Invalid
from policy_store import store as policies
from tourist_db import store as towns
from tourist_db.demo import DEMO_TOWN, demo_venues

T = TypeVar("T")

ATTEMPTS = 10
MIGRATIONS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 0xC1CE0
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
        known = sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/0*.py"))
        if self.run(_revision) != known[-1]:
            with self.engine.begin() as connection:
                _migrate(connection, known)
        self.run(policies.install_shipped)


def _may_succeed_again(error: sa.exc.DBAPIError) -> bool:
    return (
        isinstance(error, sa.exc.IntegrityError)
        or error.connection_invalidated
        or getattr(error.orig, "sqlstate", None) == DEADLOCK
    )


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(connection: sa.Connection, known: list[str]) -> None:
    from alembic import command
    from alembic.config import Config

    # Of servers that start together one migrates, and the others then find nothing to do.
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    revision = _revision(connection)
    if revision not in (None, *known):
        raise Invalid(
            f"The database's schema ({revision}) is newer than this release's ({known[-1]}). "
            "Upgrade Cicerone, or restore a backup."
        )
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
    if revision is None:
        towns.create(connection, DEMO_TOWN, demo_venues())
