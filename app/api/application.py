"""The FastAPI application."""

from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, FastAPI
from pydantic import TypeAdapter

from app.api import dialogues, jobs, policies, problems, towns, track, turns
from app.services import Services
from cicerone.wire.turns import Turn

MAX_BODY_BYTES = 64 * 2**20

health = APIRouter(tags=["service"])


@health.get("/healthz")
async def healthz() -> dict[str, str]:
    """200 once turns can be served."""
    return {"status": "ok"}


class Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        """The turns route reads its own body, so FastAPI has not seen that schema."""
        spec = super().openapi()
        turn = TypeAdapter(Turn).json_schema(ref_template="#/components/schemas/{model}")
        for name, schema in {**turn.pop("$defs"), "Turn": turn}.items():
            spec["components"]["schemas"].setdefault(name, schema)
        return spec


def create_app(services: Services) -> FastAPI:
    app = Application(
        title="Cicerone",
        summary="A tourist guide that people talk to.",
        version=version("cicerone"),
        lifespan=lambda _: services.running(),
        max_body_size=MAX_BODY_BYTES,
    )
    app.state.services = services
    problems.install(app)
    # Routes are tried in order, so the busiest comes first.
    for module in (turns, dialogues, towns, track, jobs, policies):
        app.include_router(module.router)
    app.include_router(health)
    return app
