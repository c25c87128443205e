"""The server's side of the job queue. DBOS holds each job's request, progress and outcome."""

import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any

from cicerone.errors import Conflict, NotFound
from cicerone.runtime import engines
from cicerone.runtime.job_records import JobRecords
from cicerone.wire import jobs
from cicerone.wire.jobs import EvaluateJob, Job, Progress, Status, TrainJob

if TYPE_CHECKING:
    from dbos import DBOSClient, WorkflowStatus

PAGE = 500
STATUSES: dict[str, Status] = {
    "ENQUEUED": "queued",
    "DELAYED": "queued",
    "PENDING": "running",
    "SUCCESS": "succeeded",
    "CANCELLED": "cancelled",
}


class JobQueue:
    def __init__(self, url: str) -> None:
        self._url = url
        self._engine = engines.create_engine(url, engines.QUICK, pool_pre_ping=True)
        self._client: DBOSClient | None = None
        self._lock = threading.Lock()

    @property
    def _dbos(self) -> "DBOSClient":
        # Opened on first use: a server that only talks starts faster and smaller without it.
        if self._client is None:
            engines.wait_for(self._engine, 0.5)  # DBOS's own connection has no time limits
        with self._lock:
            if self._client is None:
                from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

                DBOS.migrate(self._url)
                self._client = DBOSClient(
                    system_database_engine=self._engine,
                    serializer=DBOSPortableJSONSerializer(),
                    application_name=jobs.APPLICATION,
                    retry_connection_errors=False,
                )
            return self._client

    @cached_property
    def _records(self) -> JobRecords:
        return JobRecords(self._engine)

    def live_workers(self) -> int:
        return self._records.live_workers()

    def submit(self, request: TrainJob | EvaluateJob) -> Job:
        dbos = self._dbos
        with self._engine.begin() as connection:
            handle = dbos.enqueue_in_transaction(  # type: ignore[var-annotated]
                connection,
                {
                    "queue_name": jobs.QUEUE,
                    "workflow_name": jobs.WORKFLOW,
                    "app_version": jobs.WORKFLOW_VERSION,
                },
                request.model_dump(mode="json"),
            )
        return Job(
            id=handle.get_workflow_id(),
            status="queued",
            request=request,
            created_at=datetime.now(UTC),
        )

    def get(self, job_id: str) -> Job:
        found = self._jobs(workflow_ids=[job_id])
        if not found:
            raise NotFound(f"There is no job {job_id!r}. GET /v1/jobs lists them.")
        return found[0]

    def latest(self, limit: int, town: str | None = None) -> list[Job]:
        """The newest jobs, or a town's newest, without the parts of grids."""
        if town is None:
            found = self._jobs(has_parent=False, limit=limit, sort_desc=True)
        elif ids := list(islice(self._ids_in(town), limit)):
            found = self._jobs(workflow_ids=ids, sort_desc=True)
        else:
            found = []
        return [job.model_copy(update={"parts": []}) for job in found]

    def _ids_in(self, town: str) -> Iterator[str]:
        """Newest first. DBOS can't search by a job's request, so they are read page by page."""
        offset = 0
        while page := self._dbos.list_workflows(
            name=jobs.WORKFLOW,
            has_parent=False,
            sort_desc=True,
            load_output=False,
            limit=PAGE,
            offset=offset,
        ):
            for job in page:
                if job.input and job.input["args"][0]["town"] == town:
                    yield job.workflow_id
            offset += PAGE

    def using(self, policy: str) -> str | None:
        """The id of an unfinished job that evaluates this policy."""
        for job in self._jobs(status=["ENQUEUED", "PENDING"]):
            for part in job.request.parts():
                if isinstance(part, EvaluateJob) and policy in (part.policy, part.against):
                    return job.id
        return None

    def cancel(self, job_id: str) -> Job:
        status = self.get(job_id).status
        if status in ("succeeded", "failed"):
            raise Conflict(f"The job has already {status}, so there is nothing to cancel.")
        if not self._cancel([job_id]):
            raise Conflict("The job is already storing its policy. Delete that if it is unwanted.")
        # A grid queues no more parts now, so this list of them is whole.
        if parts := self._dbos.list_workflows(parent_workflow_id=job_id, load_output=False):
            self._cancel([part.workflow_id for part in parts])
        return self.get(job_id)

    def _cancel(self, job_ids: Sequence[str]) -> bool:
        """Cancel those that have not begun to store a policy. Returns whether there were any."""
        if cancellable := self._records.claim(job_ids, "cancel"):
            self._dbos.cancel_workflows(cancellable)
        return bool(cancellable)

    def close(self) -> None:
        if self._client is not None:
            self._client.destroy()
        self._engine.dispose()

    def _jobs(self, **filters: Any) -> list[Job]:
        found = list(map(self._job, self._dbos.list_workflows(name=jobs.WORKFLOW, **filters)))
        parts = defaultdict(list)
        if grids := [job.id for job in found if job.request.grid]:
            children = self._dbos.list_workflows(parent_workflow_id=grids)
            for child in sorted(children, key=lambda child: child.workflow_id):
                parts[child.parent_workflow_id].append(self._job(child))
        return [_whole(job, parts[job.id]) if job.id in parts else job for job in found]

    def _job(self, workflow: "WorkflowStatus") -> Job:
        status = STATUSES.get(workflow.status, "failed")
        fields = {
            "id": workflow.workflow_id,
            "status": status,
            "request": workflow.input["args"][0] if workflow.input else None,
            "created_at": datetime.fromtimestamp((workflow.created_at or 0) / 1000, UTC),
            "error": str(workflow.error or workflow.status) if status == "failed" else None,
        }
        if status != "succeeded" and workflow.recovery_attempts:  # it has been started
            progress = self._dbos.get_event(workflow.workflow_id, jobs.PROGRESS_EVENT, 0)
            fields["progress"] = progress or {}
        return Job.model_validate(fields | (workflow.output or {}))


def _whole(grid: Job, parts: Sequence[Job]) -> Job:
    """Give a grid the status and progress of its parts. Its own workflow only queues them."""
    statuses = {grid.status, *(part.status for part in parts)}
    endings: tuple[Status, ...] = ("cancelled", "failed", "succeeded")
    unfinished = not statuses.issubset(endings)
    grid.status = "running" if unfinished else next(end for end in endings if end in statuses)
    grid.parts = list(parts)
    grid.progress = Progress(
        dialogues=sum(part.progress.dialogues for part in parts),
        total=sum(part.request.total_dialogues() for part in parts),
    )
    if errors := [part.error for part in parts if part.error]:
        grid.error = f"{len(errors)} of {len(parts)} parts failed. The first: {errors[0]}"
    return grid
