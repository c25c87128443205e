"""Typed requests to one server."""

import time
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar
from urllib.parse import quote

import httpx
from msgspec import StructMeta
from pydantic import BaseModel, TypeAdapter

from cicerone.errors import Unavailable, error_for
from cicerone.records import Record, decode, encode

T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)

Query = Mapping[str, Any]


def segment(name: str) -> str:
    """A name as one part of a path."""
    return quote(name, safe="@")


class Connection:
    def __init__(
        self, url: str, token: str | None, retry_for: float, transport: httpx.BaseTransport | None
    ) -> None:
        self.url, self.retry_for = url, retry_for
        self.http = httpx.Client(
            base_url=url,
            headers={"Authorization": f"Bearer {token}"} if token else {},
            timeout=httpx.Timeout(300, connect=5),
            transport=transport,
        )

    def call(
        self,
        returns: type[T],
        method: str,
        path: str,
        body: BaseModel | Record | bytes | None = None,
        query: Query | None = None,
        repeatable: bool = True,
    ) -> T:
        if isinstance(body, BaseModel):
            body = body.model_dump_json().encode()
        elif isinstance(body, Record):
            body = encode(body)
        content = self.send(method, path, body, query, repeatable).content
        if isinstance(returns, StructMeta):
            return decode(returns, content)
        result: T = _adapter(returns).validate_json(content)
        return result

    def send(
        self,
        method: str,
        path: str,
        content: bytes | None = None,
        query: Query | None = None,
        repeatable: bool = True,
        media_type: str = "application/json",
    ) -> httpx.Response:
        """`repeatable` says that sending this twice does no harm, so it may be retried."""
        request = self.http.build_request(
            method,
            path,
            content=content,
            params={key: value for key, value in (query or {}).items() if value is not None},
            headers={} if content is None else {"Content-Type": media_type},
        )
        deadline = time.monotonic() + (self.retry_for if repeatable else 0)
        pause = 0.05
        while True:
            try:
                return self._send_once(request)
            except Unavailable:
                if time.monotonic() + pause > deadline:
                    raise
            time.sleep(pause)
            pause = min(2 * pause, 1.0)

    def _send_once(self, request: httpx.Request) -> httpx.Response:
        try:
            response = self.http.send(request)
        except httpx.TransportError as error:
            raise Unavailable(
                f"No answer from {self.url} ({error}). Start a server with `cicerone serve`, "
                "or set CICERONE_URL."
            ) from error
        if response.is_success:
            return response
        if response.headers.get("content-type") == "application/problem+json":
            problem = response.json()
            raise error_for(response.status_code, problem["detail"], problem["type"])
        plain = f"{self.url} answered {response.status_code} {response.reason_phrase}."
        raise error_for(response.status_code, plain)
