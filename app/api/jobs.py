"""Training and evaluation jobs."""

from typing import Annotated

from fastapi import APIRouter, Body, Query

from app.api.access import OPERATOR, Server
from app.catalog import check_space
from app.services import Services
from cicerone.wire.jobs import EvaluateJob, Job, JobRequest, TrainJob
from cicerone.wire.turns import Identifier
from policy_store import serving, store

router = APIRouter(tags=["jobs"], dependencies=OPERATOR)


@router.post("/v1/jobs", status_code=202)
def start_job(
    request: Annotated[JobRequest, Body(examples=[{"kind": "train", "error_rate": 0.15}])],
    server: Server,
) -> Job:
    return server.jobs.submit(_pinned(request, server))


@router.get("/v1/jobs")
def list_jobs(server: Server, limit: Annotated[int, Query(ge=1, le=500)] = 50) -> list[Job]:
    """Newest first."""
    return server.jobs.latest(limit)


@router.get("/v1/jobs/{job_id}")
def read_job(job_id: Identifier, server: Server) -> Job:
    return server.jobs.get(job_id)


@router.post("/v1/jobs/{job_id}/cancel")
def cancel_job(job_id: Identifier, server: Server) -> Job:
    return server.jobs.cancel(job_id)


def _pinned(request: TrainJob | EvaluateJob, server: Services) -> TrainJob | EvaluateJob:
    """Refuse now what the worker would fail on, and fix what the names mean today."""
    town = server.catalog.town(request.town)
    if isinstance(request, TrainJob):
        for name in (town.name, *request.other_towns):
            check_space(request.space, server.catalog.town(name))
        store.check_name(request.name or request.algorithm)
        return request.model_copy(update={"town": town.name})
    with server.database.engine.connect() as connection:
        policy = request.policy or serving.current(connection, town.name).policy
        pinned = {
            "town": town.name,
            "policy": store.resolve(connection, policy),
            "against": request.against and store.resolve(connection, request.against),
        }
    return request.model_copy(update=pinned)
