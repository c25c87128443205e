"""Training and evaluation jobs."""

from functools import cache
from typing import Annotated, Any

from fastapi import APIRouter, Body, Query

from app.api.access import OPERATOR, Server
from app.api.services import Services
from app.storage.catalog import check_space
from cicerone.errors import Invalid
from cicerone.registry import LEARNERS, VISITORS
from cicerone.wire.jobs import EvaluateJob, Grid, Job, JobRequest, TrainJob, Workers
from cicerone.wire.turns import Identifier
from policy_store import serving, store

router = APIRouter(tags=["jobs"], dependencies=OPERATOR)


@router.post("/v1/jobs", status_code=202)
def start_job(
    request: Annotated[JobRequest, Body(examples=[{"kind": "train", "error_rate": 0.15}])],
    server: Server,
) -> Job:
    """Queue a job. With a `grid`, its parts are spread over the workers."""
    return server.jobs.submit(_pinned(request, server))


@router.get("/v1/jobs")
def list_jobs(
    server: Server, town: Identifier | None = None, limit: Annotated[int, Query(ge=1, le=500)] = 50
) -> list[Job]:
    """Newest first, without the parts of grids."""
    return server.jobs.latest(limit, town and server.catalog.town(town).name)


@router.get("/v1/workers")
def count_workers(server: Server) -> Workers:
    """With none alive, jobs wait. `cicerone worker` starts one."""
    return Workers(alive=server.jobs.live_workers())


@router.get("/v1/jobs/{job_id}")
def read_job(job_id: Identifier, server: Server) -> Job:
    return server.jobs.get(job_id)


@router.post("/v1/jobs/{job_id}/cancel")
def cancel_job(job_id: Identifier, server: Server) -> Job:
    return server.jobs.cancel(job_id)


def _pinned(request: TrainJob | EvaluateJob, server: Services) -> TrainJob | EvaluateJob:
    """Check the job, and resolve its town and policies to what they are when it is queued."""
    resolve = cache(lambda name: server.database.run(lambda db: store.resolve(db, name)))
    axes = request.grid.axes() if request.grid else {}
    towns = [server.catalog.town(name) for name in axes.get("town", [request.town])]
    pinned: dict[str, Any] = {"town": towns[0].name}
    if "town" in axes:
        axes["town"] = tuple(town.name for town in towns)
    for visitors in axes.get("visitors", [request.visitors]):
        if isinstance(visitors, str):
            VISITORS.check(visitors)
    if isinstance(request, TrainJob):
        for algorithm in axes.get("algorithm", [request.algorithm]):
            LEARNERS.check(algorithm)
        for town in (*towns, *map(server.catalog.town, request.other_towns)):
            check_space(request.space, town)
        store.check_name(request.name or request.algorithm)
    else:
        if "policy" in axes:
            axes["policy"] = tuple(map(resolve, axes["policy"]))
        elif request.policy:
            pinned["policy"] = resolve(request.policy)
        elif len(towns) > 1:
            raise Invalid("Name the policy to evaluate in these towns.")
        else:
            pinned["policy"] = server.database.run(
                lambda connection: serving.current(connection, towns[0].name).policy
            )
        pinned["against"] = request.against and resolve(request.against)
    return request.model_copy(update=pinned | {"grid": Grid(**axes) if axes else None})
