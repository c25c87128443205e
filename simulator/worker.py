"""The worker: takes jobs off the DBOS queue and runs them against a server, over HTTP."""

import signal
import socket
import sys
import threading
from typing import Any

from dbos import DBOS, DBOSPortableJSONSerializer, SetWorkflowID
from pydantic import TypeAdapter

from cicerone.client import Client
from cicerone.errors import Unauthorized
from cicerone.process import settle_heap
from cicerone.settings import Settings
from cicerone.wire import jobs
from cicerone.wire.jobs import JobRequest, TrainJob
from simulator.running import Run, evaluate
from simulator.training import train

SERVER_PATIENCE_SECONDS = 600
POLL_SECONDS = 0.25


@DBOS.workflow(name=jobs.WORKFLOW)
def job(request: dict[str, Any]) -> dict[str, Any]:
    work_id = f"{DBOS.workflow_id}{jobs.WORK_SUFFIX}"
    with SetWorkflowID(work_id):
        handle = DBOS.start_workflow(work, request)
    outcome: dict[str, Any] = handle.get_result()
    DBOS.delete_workflow(work_id)
    return outcome


@DBOS.workflow(name="work")
def work(request: dict[str, Any]) -> dict[str, Any]:
    wanted = TypeAdapter[JobRequest](JobRequest).validate_python(request)
    with Client(retry_for=SERVER_PATIENCE_SECONDS) as client:
        run = Run(
            client,
            checkpoint=lambda step: DBOS.run_step({"name": "checkpoint"}, step),
            report=lambda progress: DBOS.set_event(jobs.PROGRESS_EVENT, progress.model_dump()),
        )
        outcome = train(run, wanted) if isinstance(wanted, TrainJob) else evaluate(run, wanted)
    return outcome.model_dump(mode="json") | {"progress": run.progress.model_dump()}


def run_worker(until_input_closes: bool) -> None:
    settings = Settings().for_local_server()
    if settings.admin_token is None:
        raise Unauthorized("The worker needs the operator's token. Set CICERONE_ADMIN_TOKEN.")
    DBOS(
        config={
            "name": jobs.APPLICATION,
            "system_database_url": settings.jobs_database,
            "application_version": jobs.WORKFLOW_VERSION,
            "executor_id": socket.gethostname(),
            "serializer": DBOSPortableJSONSerializer(),
            "log_level": "WARNING",
        }
    )
    DBOS.launch()
    DBOS.register_queue(jobs.QUEUE, worker_concurrency=1, polling_interval_sec=POLL_SECONDS)
    settle_heap()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        if until_input_closes:
            sys.stdin.read()
        else:
            print(f"Worker ready; it talks to {settings.url}", flush=True)
            threading.Event().wait()
    except KeyboardInterrupt:
        pass
