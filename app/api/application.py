"""The FastAPI application."""

from importlib.metadata import version
from typing import Any

from fastapi import Depends, FastAPI, Request
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from app.api import (
    audio,
    cards,
    dialogues,
    events,
    feeds,
    jobs,
    notes,
    pages,
    policies,
    problems,
    rasa,
    review,
    service,
    towns,
    towns_import,
    track,
    turns,
    voice,
    website,
)
from app.api.bodies import record_schemas
from app.api.gate import Gate
from app.api.services import Services

_PROBLEM = {
    "description": "Problem details, whose `detail` names the cause and the mend.",
    "content": {problems.MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}},
}


class Application(FastAPI):
    def openapi(self) -> dict[str, Any]:
        spec = super().openapi()
        spec["components"]["schemas"] |= record_schemas()
        return spec


def _with_shortcut(app: FastAPI) -> ASGIApp:
    """Take turns straight to their route: FastAPI's layers would add a tenth to their cost."""
    [route] = turns.router.routes

    async def dispatch(scope: Scope, receive: Receive, send: Send) -> None:
        if (scope.get("method"), scope.get("path")) != ("POST", "/v1/turns"):
            return await app(scope, receive, send)
        scope["app"], scope["route"] = app, route
        request = Request(scope, receive)
        try:
            response = await turns.take_turn(request)
        except Exception as error:
            response = await problems.answer(request, error)
        return await response(scope, receive, send)

    return dispatch


def create_app(services: Services) -> ASGIApp:
    app = Application(
        title="Cicerone",
        summary="A tourist guide that people talk to.",
        version=version("cicerone"),
        lifespan=lambda _: services.running(),
        responses={"4XX": _PROBLEM, 503: _PROBLEM},
        strict_content_type=False,
        docs_url=None,  # `pages` serves one that loads nothing from third parties
        redoc_url=None,
    )
    app.state.services = services
    problems.install(app)
    for module in (
        turns,
        rasa,
        audio,
        voice,
        cards,
        dialogues,
        towns,
        towns_import,
        feeds,
        events,
        notes,
        track,
        jobs,
        policies,
        review,
        service,
        website,
        pages,
    ):
        app.include_router(module.router, dependencies=[Depends(problems.require_sound_json)])
    gate = Gate(_with_shortcut(app), services)
    if not (origins := services.settings.origins):
        return gate
    return CORSMiddleware(gate, origins, ["GET", "POST"], allow_headers=["*"])
