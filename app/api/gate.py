"""What every request and socket passes: its id, the token, limits and metrics."""

import re
import secrets
import time
from contextlib import suppress
from http import HTTPMethod
from itertools import count

from starlette.middleware.body_limit import MAX_BODY_SIZE_SCOPE_KEY, RequestBodyLimitMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.api.access import guarded, note_credentials
from app.api.problems import problem_response
from app.api.rate_limit import SCOPE_KEY, RateLimit, count_request
from app.api.services import Services
from app.api.uploads import Uploads
from cicerone.errors import Invalid, RateLimited, TooLarge
from cicerone.runtime.logs import request_id

MIB = 2**20
MAX_VISITOR_BODY, MAX_OPERATOR_BODY = MIB // 4, 64 * MIB
"""A route may state its own `max_body_size` instead."""
RATE_LIMITED = ("/v1/", "/webhooks/", "/metrics")

_REQUEST_ID = re.compile(rb"[\w.:-]{1,64}")
_METHODS = frozenset(HTTPMethod)
_SOCKET_STATUSES = {
    "websocket.accept": 101,
    "websocket.close": 403,
    "websocket.http.response.start": 403,
}


class Gate:
    def __init__(self, app: ASGIApp, services: Services) -> None:
        self._app, self._metrics, self._token = app, services.metrics, services.token.encode()
        self._for_visitors = RequestBodyLimitMiddleware(app, MAX_VISITOR_BODY)
        self._for_operators = RequestBodyLimitMiddleware(app, MAX_OPERATOR_BODY)
        self._rate_limit = RateLimit(services.settings.rate_limit)
        self._uploads = Uploads()
        self._ids = map(f"{secrets.token_hex(4)}-{{:x}}".format, count())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        started, headers = time.perf_counter(), dict(scope["headers"])
        given = headers.get(b"x-request-id")
        identity = given.decode() if given and _REQUEST_ID.fullmatch(given) else next(self._ids)
        request_id.set(identity)
        status, replacement = 500, None

        async def reply(message: Message) -> None:
            nonlocal status, replacement
            if message["type"] in _SOCKET_STATUSES:
                status = min(status, message.get("status", _SOCKET_STATUSES[message["type"]]))
            elif message["type"] == "http.response.start":
                status = message["status"]
                if status == 413 and (replacement := _too_large(scope, message)):
                    message["headers"] = replacement.raw_headers
                message["headers"] = [*message["headers"], (b"x-request-id", identity.encode())]
            elif replacement:
                message["body"] = replacement.body
            await send(message)

        is_operator = note_credentials(scope, headers.get(b"authorization", b""), self._token)
        app = self._admit(scope, is_operator)
        with suppress(Exception):  # `problems.answer` has logged it
            if is_operator or scope["type"] == "websocket":
                await app(scope, receive, reply)
            else:
                with self._uploads.counting(guarded(scope, receive)) as counted:
                    await app(scope, counted, reply)
        method = scope["method"] if scope.get("method") in _METHODS else "other"
        route = getattr(scope.get("route"), "path", "none")
        self._metrics.note_request(method, route, status, started)
        return None

    def _admit(self, scope: Scope, is_operator: bool) -> ASGIApp:
        """What is to answer this request: the application under a body limit, or a refusal."""
        if not is_operator and scope["path"].startswith(RATE_LIMITED):
            scope[SCOPE_KEY] = self._rate_limit
            try:
                count_request(scope)
            except RateLimited as refusal:
                return problem_response(refusal)
        if "\0" in scope["path"] or b"%00" in scope["query_string"]:
            return problem_response(Invalid("The address holds a NUL character. Remove it."))
        return self._for_operators if is_operator else self._for_visitors


def _too_large(scope: Scope, start: Message) -> Response | None:
    """A problem in place of Starlette's plain refusal."""
    if not dict(start["headers"]).get(b"content-type", b"").startswith(b"text/plain"):
        return None
    limit = scope[MAX_BODY_SIZE_SCOPE_KEY]
    mend = ", or the operator's token" if limit == MAX_VISITOR_BODY else ""
    return problem_response(TooLarge(f"The body is over {limit / MIB:g} MiB. Send less{mend}."))
