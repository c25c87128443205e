"""The server's side of the job queue. DBOS holds each job's request, progress and outcome."""

import threading
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from cicerone.errors import Conflict, NotFound
from cicerone.wire import jobs
from cicerone.wire.jobs import EvaluateJob, Job, Status, TrainJob

if TYPE_CHECKING:
    from dbos import DBOSClient, WorkflowStatus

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
        self._client: DBOSClient | None = None
        self._lock = threading.Lock()

    @property
    def _dbos(self) -> "DBOSClient":
        # Opened on first use: a server that only talks starts faster and smaller without it.
        with self._lock:
            if self._client is None:
                from dbos import DBOS, DBOSClient, DBOSPortableJSONSerializer

                DBOS.migrate(self._url)
                self._client = DBOSClient(
                    system_database_url=self._url,
                    serializer=DBOSPortableJSONSerializer(),
                    application_name=jobs.APPLICATION,
                    retry_connection_errors=False,
                )
            return self._client

    def submit(self, request: TrainJob | EvaluateJob) -> Job:
        handle = self._dbos.enqueue(  # type: ignore[var-annotated]
            {
                "queue_name": jobs.QUEUE,
                "workflow_name": jobs.WORKFLOW,
                "app_version": jobs.WORKFLOW_VERSION,
            },
            request.model_dump(mode="json"),
        )
        return self.get(handle.get_workflow_id())

    def get(self, job_id: str) -> Job:
        found = self._dbos.list_workflows(workflow_ids=[job_id], name=jobs.WORKFLOW)
        if not found:
            raise NotFound(f"There is no job {job_id!r}. GET /v1/jobs lists them.")
        return self._job(found[0])

    def latest(self, limit: int) -> list[Job]:
        found = self._dbos.list_workflows(name=jobs.WORKFLOW, limit=limit, sort_desc=True)
        return [self._job(workflow) for workflow in found]

    def cancel(self, job_id: str) -> Job:
        status = self.get(job_id).status
        if status in ("succeeded", "failed"):
            raise Conflict(f"The job has already {status}, so there is nothing to cancel.")
        self._dbos.cancel_workflow(job_id, cancel_children=True)
        return self.get(job_id)

    def close(self) -> None:
        if self._client is not None:
            self._client.destroy()

    def _job(self, workflow: "WorkflowStatus") -> Job:
        progress = self._dbos.get_event(
            workflow.workflow_id + jobs.WORK_SUFFIX, jobs.PROGRESS_EVENT, 0
        )
        status = STATUSES.get(workflow.status, "failed")
        return Job.model_validate(
            {
                "id": workflow.workflow_id,
                "status": status,
                "request": workflow.input["args"][0] if workflow.input else None,
                "created_at": datetime.fromtimestamp((workflow.created_at or 0) / 1000, UTC),
                "progress": progress or {},
                "error": str(workflow.error or workflow.status) if status == "failed" else None,
                **(workflow.output or {}),
            }
        )
