"""The engine, transactions and migrations."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import sqlalchemy as sa

from policy_store import store as policies
from tourist_db import store as towns
from tourist_db.demo import DEMO_TOWN, demo_venues

T = TypeVar("T")

ATTEMPTS = 10
MIGRATIONS = Path(__file__).parent / "migrations"


class Database:
    def __init__(self, url: str) -> None:
        self.engine = sa.create_engine(
            url,
            hide_parameters=True,
            json_serializer=lambda value: msgspec.json.encode(value).decode(),
            json_deserializer=msgspec.json.decode,
        )
        if self.engine.dialect.name == "sqlite":
            sa.event.listen(self.engine, "connect", _configure_sqlite)

    def run(self, work: Callable[[sa.Connection], T]) -> T:
        """Do `work` in one transaction.

        Turns, versions and activations are numbered, and the number is in the primary key. Of two
        writers that read the same last number, one breaks that key and starts again.
        """
        for _ in range(ATTEMPTS - 1):
            try:
                return self._once(work)
            except sa.exc.IntegrityError:
                continue
        return self._once(work)

    def _once(self, work: Callable[[sa.Connection], T]) -> T:
        with self.engine.begin() as connection:
            return work(connection)

    def prepare(self) -> None:
        """Bring the schema up to date, and put in what a new installation starts with."""
        from alembic import command
        from alembic.config import Config

        with self.engine.begin() as connection:
            if connection.dialect.name == "sqlite":
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            is_new = not sa.inspect(connection).has_table("alembic_version")
            config = Config(attributes={"connection": connection})
            config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
            command.upgrade(config, "head")
            policies.install_shipped(connection)
            if is_new:
                towns.create(connection, DEMO_TOWN, demo_venues())


def _configure_sqlite(connection: Any, _: object) -> None:
    for pragma in ("busy_timeout=10000", "journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")
