"""Every error as RFC 9457 problem details."""

from http import HTTPStatus

import msgspec
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from cicerone.errors import CiceroneError
from cicerone.wire.turns import Problem
from cicerone.wire.validation import explain

MEDIA_TYPE = "application/problem+json"


def problem(status: int, detail: str) -> Problem:
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail)


def problem_response(status: int, detail: str) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return Response(msgspec.json.encode(problem(status, detail)), status, headers, MEDIA_TYPE)


def install(app: FastAPI) -> None:
    @app.exception_handler(CiceroneError)
    async def _ours(_: Request, error: CiceroneError) -> Response:
        return problem_response(error.status, str(error))

    @app.exception_handler(RequestValidationError)
    async def _malformed(_: Request, error: RequestValidationError) -> Response:
        return problem_response(422, explain(error.errors()))

    @app.exception_handler(HTTPException)
    async def _http(request: Request, error: HTTPException) -> Response:
        detail = f"{error.detail}: {request.method} {request.url.path}. /docs lists the routes."
        response = problem_response(error.status_code, detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def _fault(_: Request, __: Exception) -> Response:
        return problem_response(500, "The server met a fault of its own. Its log has the cause.")
