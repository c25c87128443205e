"""The worker: takes jobs off the DBOS queue and runs them against a server, over HTTP."""

import logging
import os
import secrets
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import httpx
from dbos import DBOS, DBOSPortableJSONSerializer, SetEnqueueOptions, SetWorkflowID
from dbos import error as dbos_errors
from pydantic import TypeAdapter

from cicerone.client import Client
from cicerone.errors import Conflict, Invalid, NotFound, Unauthorized, Unavailable, UnknownTown
from cicerone.runtime import engines
from cicerone.runtime.job_records import JobRecords
from cicerone.runtime.logs import log_as_json, logger
from cicerone.runtime.process import settle_heap
from cicerone.runtime.settings import Settings
from cicerone.wire import jobs
from cicerone.wire.jobs import EvaluateJob, JobRequest, TrainJob
from simulator.jobs.checkpoints import Checkpoints
from simulator.jobs.recovery import Watch
from simulator.jobs.running import Run, evaluate
from simulator.jobs.training import train

SERVER_PATIENCE_SECONDS = 3600
TOWN_PATIENCE_SECONDS = 30
POLL_SECONDS = 0.25
MAX_FRUITLESS_STARTS = 3
"""A job that loses this many workers in a row, with no step done, is what kills them."""
PART_PRIORITY = 10
"""Lower goes first, so a single job does not wait for the whole of a grid."""

Json = dict[str, Any]
_REQUEST = TypeAdapter[JobRequest](JobRequest)


def run_worker(until_input_closes: bool) -> None:
    settings = Settings.read().for_local_server()
    if settings.admin_token is None:
        raise Unauthorized("The worker needs the operator's token. Set CICERONE_ADMIN_TOKEN.")
    if settings.database_url is None and not settings.data_dir.is_dir():
        raise Invalid(
            f"There is no data folder {settings.data_dir}. Give the worker the server's "
            "--data-dir, or its CICERONE_DATABASE_URL."
        )
    log_as_json(settings.log_level)
    engine = engines.create_engine(settings.jobs_database, engines.LONG, pool_pre_ping=True)
    engines.wait_for(engine)
    worker_id = f"{socket.gethostname()}-{os.getpid()}-{secrets.token_hex(4)}"
    records = JobRecords(engine)
    watch = Watch(worker_id, settings.worker_timeout, records, partial(_restart, worker_id))
    DBOS(
        config={
            "name": jobs.APPLICATION,
            "system_database_url": settings.jobs_database,
            "application_version": jobs.WORKFLOW_VERSION,
            "executor_id": worker_id,
            "serializer": DBOSPortableJSONSerializer(),
            # A worker that freezes in a transaction must not keep its job locked.
            "sys_db_idle_transaction_timeout_sec": settings.worker_timeout,
            "log_level": "WARNING",
        }
    )
    dbos_logger = logging.getLogger("dbos")
    dbos_logger.handlers, dbos_logger.propagate = [], True
    dbos_logger.addFilter(_is_no_refusal)
    _register_workflow(settings, watch, records)
    DBOS.launch()
    DBOS.register_queue(jobs.QUEUE, worker_concurrency=1, polling_interval_sec=POLL_SECONDS)
    threading.Thread(target=watch.run, daemon=True).start()
    settle_heap()
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        if until_input_closes:
            sys.stdin.read()
        else:
            print(f"Worker {worker_id} is ready; it talks to {settings.url}", flush=True)
            threading.Event().wait()
    _hand_over(worker_id)


def _restart(worker_id: str) -> None:
    """Replace this process with a new worker, under the same process id."""
    _hand_over(worker_id)
    os.execv(sys.executable, sys.orig_argv)


def _hand_over(worker_id: str) -> None:
    """Queue a running job again at once. If the database is away, other workers will do it."""
    handover = threading.Thread(target=DBOS.recover_workflows, args=[[worker_id]], daemon=True)
    handover.start()
    handover.join(2)


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """A job that is cancelled or refused says so itself, and is no fault of the worker's."""
    error = record.exc_info[1] if record.exc_info else None
    cancelled = dbos_errors.DBOSAwaitedWorkflowCancelledError
    return not isinstance(error, (Conflict, Invalid, NotFound, cancelled))


def _register_workflow(settings: Settings, watch: Watch, records: JobRecords) -> None:
    @DBOS.workflow(name=jobs.WORKFLOW)
    def job(request: Json) -> Json:
        wanted = _REQUEST.validate_python(request)
        with watch.holding(DBOS.workflow_id or "") as lost:
            if wanted.grid:
                return _fan_out(job, wanted)
            return _work(settings, records, wanted, lost)


def _fan_out(job: Callable[[Json], Json], grid: TrainJob | EvaluateJob) -> Json:
    for number, part in enumerate(grid.parts(), 1):
        part_id = f"{DBOS.workflow_id}-{number:04}"
        with SetWorkflowID(part_id), SetEnqueueOptions(priority=PART_PRIORITY):
            DBOS.enqueue_workflow(jobs.QUEUE, job, part.model_dump(mode="json"))
    return {}


def _lacks_town(response: httpx.Response) -> bool:
    """Whether the reply, or any of an array of replies, is the problem of an unknown town."""
    # A type is a fixed name, so there is no need to parse 512 replies a second time.
    return b'"type":"%s"' % UnknownTown.problem_type.encode() in response.read()


def _work(
    settings: Settings, records: JobRecords, wanted: TrainJob | EvaluateJob, lost: threading.Event
) -> Json:
    job_id, started = DBOS.workflow_id or "", time.monotonic()
    if records.count_start(job_id) > MAX_FRUITLESS_STARTS:
        raise Invalid(
            f"{MAX_FRUITLESS_STARTS} workers in a row died at the same step of this job, most "
            "likely for lack of memory. Ask for fewer dialogues or a smaller learner."
        )

    def commit_to_finishing() -> None:
        if not records.claim([job_id], "finish"):
            raise Conflict("The job has been cancelled.")

    def wait_for_town(response: httpx.Response) -> None:
        """The server that took the job has its town, but another may still be loading it."""
        early = time.monotonic() < started + TOWN_PATIENCE_SECONDS
        if early and _lacks_town(response):
            raise Unavailable("This server does not have the town yet.")

    def stop_if_lost(_: httpx.Request) -> None:
        if lost.is_set():
            raise Conflict("The job has been cancelled, or given to another worker.")

    logger.info("Job %s is running here.", job_id)
    with Client(settings.url, settings.admin_token, retry_for=SERVER_PATIENCE_SECONDS) as client:
        client.connection.http.event_hooks = {
            "request": [stop_if_lost],
            "response": [wait_for_town],
        }
        run = Run(
            client,
            checkpoint=Checkpoints(records, job_id).step,
            commit_to_finishing=commit_to_finishing,
            report=lambda progress: DBOS.set_event(jobs.PROGRESS_EVENT, progress.model_dump()),
        )
        outcome = train(run, wanted) if isinstance(wanted, TrainJob) else evaluate(run, wanted)
    return outcome.model_dump(mode="json") | {"progress": run.progress.model_dump()}
