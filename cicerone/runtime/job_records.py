"""What servers and workers keep about jobs, in tables of our own beside the DBOS queue."""

import time
from collections.abc import Collection
from contextlib import suppress
from typing import Literal

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite

Ending = Literal["cancel", "finish"]

_metadata = sa.MetaData()
_results = sa.Table(
    "job_step_results",
    _metadata,
    sa.Column("job_id", sa.String(200), primary_key=True),
    sa.Column("key", sa.String(32), primary_key=True),
    sa.Column("result", sa.Text, nullable=False),
)
_starts = sa.Table(
    "job_starts",
    _metadata,
    sa.Column("job_id", sa.String(200), primary_key=True),
    sa.Column("since_last_step", sa.Integer, nullable=False),
)
_endings = sa.Table(
    "job_endings",
    _metadata,
    sa.Column("job_id", sa.String(200), primary_key=True),
    sa.Column("ending", sa.String(10), nullable=False),
)
_workers = sa.Table(
    "job_workers",
    _metadata,
    sa.Column("id", sa.String(300), primary_key=True),
    sa.Column("alive_until", sa.Double, nullable=False),
)


class JobRecords:
    """Large step results, counts of starts, who ended a job, and which workers are alive."""

    def __init__(self, engine: sa.Engine) -> None:
        self._engine = engine
        self._insert = sqlite.insert if engine.dialect.name == "sqlite" else postgresql.insert
        for table in _metadata.sorted_tables:
            # On PostgreSQL, the loser of a race to make a table fails in spite of IF NOT EXISTS.
            with suppress(sa.exc.IntegrityError, sa.exc.ProgrammingError), engine.begin() as db:
                db.execute(sa.schema.CreateTable(table, if_not_exists=True))

    def save_result(self, job_id: str, key: str, result: str) -> None:
        with self._engine.begin() as db:
            db.execute(_results.insert().values(job_id=job_id, key=key, result=result))

    def result(self, job_id: str, key: str) -> str:
        query = sa.select(_results.c.result).filter_by(job_id=job_id, key=key)
        with self._engine.connect() as db:
            return str(db.execute(query).scalar_one())

    def jobs_with_results(self) -> set[str]:
        with self._engine.connect() as db:
            return set(db.scalars(sa.select(_results.c.job_id).distinct()))

    def drop_results(self, job_ids: Collection[str]) -> None:
        with self._engine.begin() as db:
            db.execute(_results.delete().where(_results.c.job_id.in_(job_ids)))

    def count_start(self, job_id: str) -> int:
        """Note that a worker starts the job. Returns its starts since it last completed a step."""
        count = _starts.c.since_last_step
        insert = self._insert(_starts).values(job_id=job_id, since_last_step=1)
        upsert = insert.on_conflict_do_update(index_elements=["job_id"], set_={count: count + 1})
        with self._engine.begin() as db:
            return int(db.execute(upsert.returning(count)).scalar_one())

    def note_step(self, job_id: str) -> None:
        with self._engine.begin() as db:
            db.execute(_starts.delete().filter_by(job_id=job_id))

    def claim(self, job_ids: Collection[str], ending: Ending) -> list[str]:
        """Settle a race between cancelling and finishing. Returns the jobs that end this way."""
        rows = [{"job_id": job_id, "ending": ending} for job_id in job_ids]
        won = sa.select(_endings.c.job_id).filter_by(ending=ending)
        with self._engine.begin() as db:
            db.execute(self._insert(_endings).on_conflict_do_nothing(), rows)
            return list(db.scalars(won.where(_endings.c.job_id.in_(job_ids))))

    def note_alive(self, worker_id: str, seconds: float) -> None:
        """Count this worker as alive for that long, and forget those whose time is up."""
        now = time.time()
        with self._engine.begin() as db:
            stale = (_workers.c.id == worker_id) | (_workers.c.alive_until < now)
            db.execute(_workers.delete().where(stale))
            db.execute(_workers.insert().values(id=worker_id, alive_until=now + seconds))

    def live_workers(self) -> int:
        query = sa.select(sa.func.count()).where(_workers.c.alive_until >= time.time())
        with self._engine.connect() as db:
            return db.execute(query).scalar_one()
