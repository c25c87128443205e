"""Handing on the jobs of workers that have died.

A worker marks its job at intervals. Every worker watches the marks, each by its own clock, and
queues a job again when its mark has stopped changing. DBOS then refuses the old worker's writes,
so mistaking a slow worker for a dead one costs only the step that it was in.
"""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dbos import DBOS, WorkflowStatus

from cicerone.runtime.engines import AWAY, cause_of
from cicerone.runtime.job_records import JobRecords
from cicerone.runtime.logs import logger

MARKS_PER_TIMEOUT = 6
STOP_SECONDS = 2
"""How long a job that was cancelled or handed on may take to stop by itself."""


class Watch:
    """`restart` is called to end a job that won't stop: a thread in a long fit can't be ended."""

    def __init__(
        self, worker_id: str, timeout: float, records: JobRecords, restart: Callable[[], None]
    ) -> None:
        self._worker_id, self._timeout, self._records = worker_id, timeout, records
        self._restart = restart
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
            if job_id in mine and lost in self._marking:
                DBOS.update_workflow_attributes(job_id, {"worker": self._worker_id})
            elif job_id not in mine and not lost.is_set():
                lost.set()
                threading.Timer(STOP_SECONDS, self._restart_if_held, [lost]).start()
        self._records.note_alive(self._worker_id, self._timeout)
        self._hand_on_silent(running)
        self._drop_spent_checkpoints()

    def _hand_on_silent(self, running: list[WorkflowStatus]) -> None:
        workers = {(job.workflow_id, job.updated_at): job.executor_id for job in running}
        self._silence = {mark: self._silence.get(mark, 0) + 1 for mark in workers}
        for mark, rounds in self._silence.items():
            if rounds > MARKS_PER_TIMEOUT:
                logger.warning("Job %s has lost its worker, and is queued again.", mark[0])
                DBOS.recover_workflows([workers[mark] or ""])

    def _restart_if_held(self, lost: threading.Event) -> None:
        if job_id := self._held.get(lost):
            logger.info("Job %s has not stopped, so this worker starts afresh.", job_id)
            self._restart()

    def _drop_spent_checkpoints(self) -> None:
        if kept := self._records.jobs_with_results():
            unfinished = DBOS.list_workflows(
                workflow_ids=[*kept],
                status=["ENQUEUED", "PENDING"],
                load_input=False,
                load_output=False,
            )
            if spent := kept - {job.workflow_id for job in unfinished}:
                self._records.drop_results(spent)
