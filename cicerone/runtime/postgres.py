"""Time limits on PostgreSQL connections, so that one frozen party does not stop the rest."""

from typing import Any

import psycopg
import sqlalchemy as sa


class _TimedConnection(psycopg.Connection[Any]):
    """Gives up on a database that is frozen. Its host still answers, so TCP never times out."""

    answer_seconds: float | None = None

    def wait(self, gen: Any, *arguments: Any, **options: Any) -> Any:
        options.setdefault("timeout", self.answer_seconds)
        try:
            return super().wait(gen, *arguments, **options)
        except psycopg.OperationalError:
            if self.info.transaction_status == psycopg.pq.TransactionStatus.ACTIVE:
                self.pgconn.finish()  # the answer may still come, so the connection is spoilt
            raise


def limit_waits(
    engine: sa.Engine, answer_seconds: float, lock_seconds: float, idle_seconds: float
) -> None:
    """Bound the wait for an answer and for a lock, and how long a silent client keeps its locks."""

    @sa.event.listens_for(engine, "do_connect")
    def connect(_: object, __: object, arguments: Any, options: Any) -> _TimedConnection:
        connection = _TimedConnection.connect(*arguments, **options)
        connection.answer_seconds = answer_seconds
        connection.execute(
            "SELECT set_config('lock_timeout', %s, false), "
            "set_config('idle_in_transaction_session_timeout', %s, false)",
            [f"{lock_seconds}s", f"{idle_seconds}s"],
        )
        connection.commit()
        return connection
