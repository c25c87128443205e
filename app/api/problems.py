"""Every error as RFC 9457 problem details."""

import errno
from http import HTTPStatus

import msgspec
import sqlalchemy as sa
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.params import Form
from fastapi.requests import HTTPConnection
from fastapi.responses import PlainTextResponse
from pydantic_core import from_json
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from cicerone.errors import CiceroneError, Invalid, Malformed, Unavailable, error_for
from cicerone.runtime.engines import AWAY, cause_of
from cicerone.runtime.logs import logger
from cicerone.wire.turns import Problem
from cicerone.wire.validation import explain

MEDIA_TYPE = "application/problem+json"
MAX_NESTING = 200
"""That of pydantic's JSON parser."""


def problem(error: CiceroneError) -> Problem:
    printable = str(error).encode(errors="backslashreplace").decode()
    return Problem(error.problem_type, HTTPStatus(error.status).phrase, error.status, printable)


def problem_response(error: CiceroneError) -> Response:
    headers = {"WWW-Authenticate": "Bearer"} if error.status == 401 else {}
    if error.status in (429, 503):
        headers["Retry-After"] = str(error.retry_after)
    return Response(msgspec.json.encode(problem(error)), error.status, headers, MEDIA_TYPE)


async def require_sound_json(request: HTTPConnection) -> None:
    """Python's parser lets through NaN and half characters, which no database can hold."""
    if not isinstance(request, Request):
        return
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
    OSError, *AWAY,
)  # fmt: skip


def install(app: FastAPI) -> None:
    for kind in (*EXPECTED, Exception):
        app.add_exception_handler(kind, answer)


async def answer(request: Request, error: Exception) -> Response:
    if not isinstance(error, HTTPException):
        return problem_response(diagnose(error))
    if isinstance(error.__cause__, CiceroneError):
        return problem_response(error.__cause__)
    if error.status_code == 413:
        return PlainTextResponse(status_code=413)  # the gate knows the limit, and words it
    if isinstance(error.__cause__, OSError):  # a large upload is spooled to disk as it arrives
        return problem_response(diagnose(error.__cause__))
    if error.status_code == 400 and error.__cause__:
        detail = f"The body must be JSON in UTF-8, nested at most {MAX_NESTING} deep."
        return problem_response(Invalid(detail))
    detail = f"{error.detail}: {request.method} {request.url.path}. /docs lists the routes."
    response = problem_response(error_for(error.status_code, detail))
    response.headers.update(error.headers or {})
    return response


def diagnose(error: BaseException) -> CiceroneError:
    """What to tell the caller about an error, which is logged unless it is the caller's own."""
    match error:
        case CiceroneError():
            return error
        case RequestValidationError():
            return Invalid(explain(error.errors()))
        case ClientDisconnect():
            return Malformed("The connection closed before the whole body had come.")
        case OSError(errno=errno.ENOSPC | errno.EDQUOT | errno.EFBIG):
            logger.warning("A file can't be written: %s", error)
            return Unavailable(
                "The server has no disk space for that, in its data folder or in the one for "
                "temporary files. Nothing has changed. Free some space, and send it again."
            )
        case sa.exc.DataError():
            return Invalid(f"The database can't hold that: {cause_of(error)}.")
    if isinstance(error, (TimeoutError, *AWAY)):
        logger.warning("The database is away: %s", cause_of(error) or "no answer")
        return Unavailable(
            "The database is away, busy or out of space. Send the same again shortly."
        )
    logger.error("A request failed", exc_info=error)
    return CiceroneError(
        "The server met a fault of its own. Its log has it under the X-Request-Id."
    )
