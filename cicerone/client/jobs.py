"""Training and evaluation jobs."""

import time
from collections.abc import Callable

from cicerone.client.connection import Connection, segment
from cicerone.errors import CiceroneError
from cicerone.wire.jobs import EvaluateJob, Job, TrainJob

POLL_SECONDS, MAX_POLL_SECONDS = 0.1, 1.0
"""Asking costs the server as much as thirty turns, so a long job is asked about less often."""
POLL_SECONDS_PER_PART = 0.005


class Jobs:
    """`client.jobs`: training and evaluation, which a worker runs.

    >>> from cicerone import Client
    >>> job = Client().jobs.run(EvaluateJob(policy="default", against="eager", dialogues=20))
    >>> job.metrics.dialogues, job.comparison.against
    (20, 'eager@1')
    """

    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def start(self, request: TrainJob | EvaluateJob) -> Job:
        return self._connection.call(Job, "POST", "/v1/jobs", request, repeatable=False)

    def get(self, job_id: str) -> Job:
        return self._connection.call(Job, "GET", f"/v1/jobs/{segment(job_id)}")

    def all(self, limit: int = 50) -> list[Job]:
        return self._connection.call(list[Job], "GET", "/v1/jobs", query={"limit": limit})

    def cancel(self, job_id: str) -> Job:
        return self._connection.call(Job, "POST", f"/v1/jobs/{segment(job_id)}/cancel")

    def wait(self, job_id: str, watch: Callable[[Job], None] = lambda job: None) -> Job:
        """The job once it has succeeded. Raises if it fails or is cancelled."""
        started = time.monotonic()
        while (job := self.get(job_id)).status in ("queued", "running"):
            watch(job)
            pause = min(POLL_SECONDS + (time.monotonic() - started) / 20, MAX_POLL_SECONDS)
            time.sleep(pause + POLL_SECONDS_PER_PART * len(job.parts))
        if job.status != "succeeded":
            raise CiceroneError(f"Job {job.id} {job.status}. {job.error or ''}".strip())
        return job

    def run(self, request: TrainJob | EvaluateJob) -> Job:
        """Start a job and wait for it."""
        return self.wait(self.start(request).id)
