"""Each town's appearance."""

import sqlalchemy as sa

from app.storage.tables import appearances
from cicerone.wire.appearance import Appearance

_READ = sa.select(appearances.c.settings, appearances.c.logo)
_READ_WITHOUT_LOGO = sa.select(appearances.c.settings)


def read(connection: sa.Connection, town: str, with_logo: bool = True) -> Appearance:
    query = _READ if with_logo else _READ_WITHOUT_LOGO
    row = connection.execute(query.where(appearances.c.town == town)).first()
    if row is None:
        return Appearance()
    return Appearance.model_construct(**row.settings, logo=row.logo if with_logo else None)


def write(connection: sa.Connection, town: str, appearance: Appearance) -> None:
    forget(connection, town)
    settings = appearance.model_dump(exclude={"logo"})
    connection.execute(
        appearances.insert().values(town=town, settings=settings, logo=appearance.logo)
    )


def forget(connection: sa.Connection, town: str) -> None:
    connection.execute(appearances.delete().where(appearances.c.town == town))
