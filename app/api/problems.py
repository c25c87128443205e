"""Every error as RFC 9457 problem details."""

from http import HTTPStatus

import msgspec
import sqlalchemy as sa
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import PlainTextResponse
from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cicerone.engines import AWAY, cause_of
from cicerone.errors import CiceroneError, Invalid
from cicerone.logs import logger
from cicerone.wire.turns import Problem
from cicerone.wire.validation import explain

MEDIA_TYPE = "application/problem+json"
MAX_NESTING = 200
"""That of pydantic's JSON parser."""


def problem(status: int, detail: str) -> Problem:
    return Problem("about:blank", HTTPStatus(status).phrase, status, detail)


def problem_response(status: int, detail: str, retry_after: int = 1) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else {}
    if status in (429, 503):
        headers["Retry-After"] = str(retry_after)
    printable = detail.encode(errors="backslashreplace").decode()
    return Response(msgspec.json.encode(problem(status, printable)), status, headers, MEDIA_TYPE)


async def require_sound_json(request: Request) -> None:
    """Python's parser lets through NaN and half characters, which no database can hold."""
    if request.scope["route"].body_field is None or not (body := await request.body()):
        return
    if "json" not in request.headers.get("content-type", "json"):
        raise Invalid("The body must be JSON. Send it with `Content-Type: application/json`.")
    try:
        from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise Invalid(f"Invalid JSON: {error}.") from error


def install(app: FastAPI) -> None:
    @app.exception_handler(CiceroneError)
    async def _ours(_: Request, error: CiceroneError) -> Response:
        return problem_response(error.status, str(error))

    @app.exception_handler(RequestValidationError)
    async def _malformed(_: Request, error: RequestValidationError) -> Response:
        return problem_response(422, explain(error.errors()))

    @app.exception_handler(HTTPException)
    async def _http(request: Request, error: HTTPException) -> Response:
        if error.status_code == 413:
            return PlainTextResponse(status_code=413)  # the gate knows the limit, and words it
        if error.status_code == 400 and error.__cause__:
            detail = f"The body must be JSON in UTF-8, nested at most {MAX_NESTING} deep."
            return problem_response(422, detail)
        detail = f"{error.detail}: {request.method} {request.url.path}. /docs lists the routes."
        response = problem_response(error.status_code, detail)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(ClientDisconnect)
    async def _gone(_: Request, __: Exception) -> Response:
        return problem_response(400, "The connection closed before the whole body had come.")

    @app.exception_handler(sa.exc.DataError)
    async def _unstorable(_: Request, error: Exception) -> Response:
        return problem_response(422, f"The database can't hold that: {cause_of(error)}.")

    async def _away(_: Request, error: Exception) -> Response:
        logger.warning("The database is away: %s", cause_of(error) or "no answer")
        return problem_response(
            503, "The database is away, busy or out of space. Send the same request again shortly."
        )

    for kind in (*AWAY, TimeoutError):
        app.add_exception_handler(kind, _away)

    @app.exception_handler(Exception)
    async def _fault(_: Request, __: Exception) -> Response:
        return problem_response(
            500, "The server met a fault of its own. Its log has it under the X-Request-Id."
        )
