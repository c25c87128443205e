"""Running the statements of every turn without SQLAlchemy's work on each row, a tenth of a turn."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

Row = Mapping[str, Any]


def execute_many(
    connection: sa.Connection, statement: sa.Insert | sa.Update, rows: Sequence[Row]
) -> None:
    """The rows must have the same keys, and only values that the drivers take as they are."""
    if rows:
        text, parameters = _compiled(connection.dialect, statement, *rows[0])
        connection.exec_driver_sql(text, list(map(parameters, rows)))


@lru_cache(64)
def _compiled(
    dialect: sa.Dialect, statement: sa.Insert | sa.Update, *keys: str
) -> tuple[str, Callable[[Row], Any]]:
    compiled = statement.compile(dialect=dialect, column_keys=list(keys), for_executemany=True)
    assert isinstance(compiled, sa.sql.compiler.SQLCompiler)
    return compiled.string, itemgetter(*compiled.positiontup) if compiled.positiontup else dict
