"""Handing on the jobs of workers that have died.

A worker marks its job at intervals. Every worker watches the marks, each by its own clock, and
queues a job again when its mark has stopped changing. DBOS then refuses the old worker's writes,
so mistaking a slow worker for a dead one costs only the step that it was in.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sa
from dbos import DBOS, WorkflowStatus

from cicerone.runtime.engines import AWAY, cause_of
from cicerone.runtime.logs import logger
from cicerone.wire import jobs

MARKS_PER_TIMEOUT = 6


class Watch:
    def __init__(self, worker_id: str, timeout: float, engine: sa.Engine) -> None:
        self._worker_id, self._timeout, self._engine = worker_id, timeout, engine
        self._held: dict[threading.Event, str] = {}
        self._marking: set[threading.Event] = set()
        self._silence: dict[tuple[str, int | None], int] = {}
        """For each running job and its last mark, how many rounds have seen that mark."""

    @contextmanager
    def holding(self, job_id: str) -> Iterator[threading.Event]:
        """Keep a job marked. The event is set if it is cancelled or handed on meanwhile."""
        lost = threading.Event()
        self._held[lost] = job_id
        self._marking.add(lost)
        try:
            yield lost
        except AWAY:
            # A full disk is no fault of the job's. Unmarked, it is handed on once it can be.
            self._marking.discard(lost)
            lost.wait()
            raise
        finally:
            self._marking.discard(lost)
            del self._held[lost]

    def run(self) -> None:
        while True:
            try:
                self._round()
            except Exception as error:
                self._silence.clear()  # the others could not mark their jobs either
                logger.warning("Could not look after the running jobs: %s", cause_of(error))
            time.sleep(self._timeout / MARKS_PER_TIMEOUT)

    def _round(self) -> None:
        held = self._held.copy()
        running = DBOS.list_workflows(status="PENDING", load_input=False, load_output=False)
        mine = {job.workflow_id for job in running if job.executor_id == self._worker_id}
        for lost, job_id in held.items():
            if job_id not in mine:
                lost.set()
            elif lost in self._marking:
                DBOS.update_workflow_attributes(job_id, {"worker": self._worker_id})
        self._hand_on_silent(running)
        self._drop_spent_checkpoints()

    def _hand_on_silent(self, running: list[WorkflowStatus]) -> None:
        workers = {(job.workflow_id, job.updated_at): job.executor_id for job in running}
        self._silence = {mark: self._silence.get(mark, 0) + 1 for mark in workers}
        for mark, rounds in self._silence.items():
            if rounds > MARKS_PER_TIMEOUT:
                logger.warning("Job %s has lost its worker, and is queued again.", mark[0])
                DBOS.recover_workflows([workers[mark] or ""])

    def _drop_spent_checkpoints(self) -> None:
        """They hold every sample, and DBOS can delete them only along with the job's outcome."""
        schema = None if self._engine.dialect.name == "sqlite" else "dbos"
        steps = sa.table("operation_outputs", sa.column("workflow_uuid"), schema=schema)
        names = ("workflow_uuid", "status", "application_name")
        workflows = sa.table("workflow_status", *map(sa.column, names), schema=schema)
        ended = sa.exists().where(
            workflows.c.workflow_uuid == steps.c.workflow_uuid,
            workflows.c.application_name == jobs.APPLICATION,
            workflows.c.status.not_in(["ENQUEUED", "PENDING"]),
        )
        with self._engine.begin() as connection:
            connection.execute(steps.delete().where(ended))
