"""Health and metrics."""

import asyncio

from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from app.api.access import OPERATOR, Server

router = APIRouter(tags=["service"])

PING_SECONDS = 2


@router.get("/healthz")
async def healthz(server: Server) -> dict[str, str]:
    """200 once turns can be served, and 503 while the database is away."""
    await asyncio.wait_for(asyncio.to_thread(server.database.ping), PING_SECONDS)
    return {"status": "ok"}


@router.get("/metrics", dependencies=OPERATOR, response_class=PlainTextResponse)
async def metrics(server: Server) -> PlainTextResponse:
    """This server's counts and timings, for Prometheus."""
    return PlainTextResponse(server.metrics.exposition(), media_type="text/plain; version=0.0.4")
