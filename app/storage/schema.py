"""Making the schema, and bringing an older one up to date."""

from pathlib import Path

import sqlalchemy as sa

from app.storage import tables
from cicerone.errors import Invalid
from policy_store import tables as policy_tables
from tourist_db import store as towns
from tourist_db import tables as town_tables
from tourist_db.demo import DEMO_TOWN, demo_notes, demo_venues
from tourist_db.events import store as events
from tourist_db.events import tables as event_tables
from tourist_db.notes import store as notes
from tourist_db.notes import tables as note_tables

MIGRATIONS = Path(__file__).parent / "migrations"
MIGRATION_LOCK = 0xC1CE0

_version = sa.Table(
    "alembic_version",
    sa.MetaData(),
    sa.Column("version_num", sa.String(32), nullable=False),
    sa.PrimaryKeyConstraint("version_num", name="alembic_version_pkc"),
)


def bring_up_to_date(connection: sa.Connection) -> None:
    known = sorted(file.name.partition("_")[0] for file in MIGRATIONS.glob("versions/0*.py"))
    if _revision(connection) == known[-1]:
        return
    # Of servers that start together one does the work, and the others then find nothing to do.
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(MIGRATION_LOCK)))
    revision = _revision(connection)
    if revision is None:
        _create(connection, known[-1])
    elif revision not in known:
        raise Invalid(
            f"The database's schema ({revision}) is newer than this release's ({known[-1]}). "
            "Upgrade Cicerone, or restore a backup."
        )
    elif revision != known[-1]:
        migrate(connection)


def _revision(connection: sa.Connection) -> str | None:
    if not sa.inspect(connection).has_table(_version.name):
        return None
    return connection.scalar(sa.select(_version))


def _create(connection: sa.Connection, revision: str) -> None:
    """Make the newest schema directly. Importing Alembic would be a tenth of the first start."""
    for module in (town_tables, note_tables, event_tables, policy_tables, tables):
        module.metadata.create_all(connection, checkfirst=False)
    _version.create(connection, checkfirst=True)
    connection.execute(_version.insert().values(version_num=revision))
    towns.create(connection, DEMO_TOWN, venues := demo_venues())
    notes.write(connection, DEMO_TOWN, demo_notes())
    events.add_demo(connection, DEMO_TOWN, venues)


def migrate(connection: sa.Connection) -> None:
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(config, "head")
