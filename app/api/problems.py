"""Every error as RFC 9457 problem details."""

from http import HTTPStatus

import msgspec
import sqlalchemy as sa
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.params import Form
from fastapi.responses import PlainTextResponse
from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cicerone.errors import CiceroneError, Invalid
from cicerone.runtime.engines import AWAY, cause_of
from cicerone.runtime.logs import logger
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
    field = request.scope["route"].body_field
    if field is None or isinstance(field.field_info, Form) or not (body := await request.body()):
        return
    if "json" not in request.headers.get("content-type", "json"):
        raise Invalid("The body must be JSON. Send it with `Content-Type: application/json`.")
    try:
        from_json(body, allow_inf_nan=False)
    except ValueError as error:
        raise Invalid(f"Invalid JSON: {error}.") from error


EXPECTED = (
    CiceroneError, RequestValidationError, HTTPException, ClientDisconnect, sa.exc.DataError,
    TimeoutError, *AWAY,
)  # fmt: skip


def install(app: FastAPI) -> None:
    for kind in (*EXPECTED, Exception):
        app.add_exception_handler(kind, answer)


async def answer(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return problem_response(*diagnose(error))
    if isinstance(error.__cause__, CiceroneError):
        return problem_response(*diagnose(error.__cause__))
    if error.status_code == 413:
        return PlainTextResponse(status_code=413)  # the gate knows the limit, and words it
    if error.status_code == 400 and error.__cause__:
        detail = f"The body must be JSON in UTF-8, nested at most {MAX_NESTING} deep."
        return problem_response(422, detail)
    detail = f"{error.detail}: {request.method} {request.url.path}. /docs lists the routes."
    response = problem_response(error.status_code, detail)
    response.headers.update(error.headers or {})
    return response


def diagnose(error: BaseException) -> tuple[int, str]:
    """The status and detail for an error, which is logged unless it is the caller's."""
    match error:
        case CiceroneError():
            return error.status, str(error)
        case RequestValidationError():
            return 422, explain(error.errors())
        case ClientDisconnect():
            return 400, "The connection closed before the whole body had come."
        case sa.exc.DataError():
            return 422, f"The database can't hold that: {cause_of(error)}."
    if isinstance(error, (TimeoutError, *AWAY)):
        logger.warning("The database is away: %s", cause_of(error) or "no answer")
        return 503, "The database is away, busy or out of space. Send the same again shortly."
    logger.error("A request failed", exc_info=error)
    return 500, "The server met a fault of its own. Its log has it under the X-Request-Id."
