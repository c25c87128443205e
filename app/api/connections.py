"""Bounds on a connection that Uvicorn lacks: on its head, its silence and how many there are."""

import asyncio
import time
from http import HTTPStatus
from typing import ClassVar

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from app.api.problems import MEDIA_TYPE, problem
from cicerone.errors import CiceroneError, HeadersTooLarge, Malformed, TooSlow, Unavailable
from cicerone.records import encode
from cicerone.runtime.logs import logger

MAX_HEAD_BYTES, MAX_HEADERS = 32 * 2**10, 100
MAX_PIPELINED = 32
"""Requests sent ahead of their replies."""
PATIENCE_SECONDS: float = 25
"""For a request's whole head, for more of its body, and for a client to take more of a reply."""
SLOWEST_BYTES_PER_SECOND = 2 * 2**10
"""A body that comes more slowly uses its patience up. The worst mobile links are faster."""
CHECKS_PER_PATIENCE = 10
WARNING_SECONDS = 60
MAX_FRAME_BYTES = 2**20
"""Room for a whole utterance."""
FRAMES_PER_SECOND, BURST_SECONDS = 1_000, 10


class BoundedConnection(HttpToolsProtocol):
    """Closes a connection that would hold memory or a file descriptor without end."""

    most_connections: ClassVar[int] = 4_096
    _awaited: ClassVar[dict["BoundedConnection", None]] = {}
    """Those on which it is the client's move, the longest silent first."""
    _next_warning: ClassVar[float] = 0

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._in_request = False
        self._unparsed_bytes = self._unsent_bytes = self._checks_unread = 0
        self._refusal: CiceroneError | None = None
        self._await_client(PATIENCE_SECONDS)
        self._timer = self.loop.call_later(PATIENCE_SECONDS / CHECKS_PER_PATIENCE, self._check)
        if len(self.connections) > self.most_connections:
            # A visitor sends a request at once, so the longest silent client is the one to lose.
            refusal = Unavailable("The server has too many connections. Try again.")
            next(iter(self._awaited))._drop(refusal)

    def connection_lost(self, exc: Exception | None) -> None:
        self._timer.cancel()
        self._awaited.pop(self, None)
        super().connection_lost(exc)

    def data_received(self, data: bytes) -> None:
        self._unparsed_bytes += len(data)
        super().data_received(data)
        if self._unparsed_bytes > MAX_HEAD_BYTES:  # the parser buffers a line until it ends
            self._refuse(_head_too_large())

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self._in_request = True
        self._await_client(PATIENCE_SECONDS)

    def on_headers_complete(self) -> None:
        size = len(self.url) + sum([len(name) + len(value) for name, value in self.headers])
        if size > MAX_HEAD_BYTES or len(self.headers) > MAX_HEADERS:
            self._refusal = _head_too_large()
        elif len(self.pipeline) >= MAX_PIPELINED:
            self._refusal = Malformed(f"Send at most {MAX_PIPELINED} requests ahead of a reply.")
        if self._refusal:
            raise self._refusal  # this stops the parser, and leads to `send_400_response`
        self._unparsed_bytes = 0
        super().on_headers_complete()

    def on_body(self, body: bytes) -> None:
        self._unparsed_bytes = 0
        earned = self._due - time.monotonic() + len(body) / SLOWEST_BYTES_PER_SECOND
        self._await_client(min(earned, PATIENCE_SECONDS))
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._in_request, self._unparsed_bytes = False, 0
        if self.cycle and self.cycle.response_complete:  # refused before its body had come
            self._await_client(PATIENCE_SECONDS)
        else:
            self._awaited.pop(self, None)
        super().on_message_complete()

    def on_response_complete(self) -> None:
        if not self.pipeline and not self.transport.is_closing():
            self._await_client(PATIENCE_SECONDS)
        super().on_response_complete()

    def handle_websocket_upgrade(self) -> None:
        """The socket's route bounds its silence. `_check` still sees to it that it reads."""
        self._awaited.pop(self, None)
        super().handle_websocket_upgrade()

    def send_400_response(self, msg: str) -> None:
        self._refuse(self._refusal or Malformed("This is not HTTP/1. Is the address http://?"))

    def _await_client(self, seconds: float) -> None:
        self._due = time.monotonic() + seconds
        self._awaited.pop(self, None)
        self._awaited[self] = None

    def _check(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        if self.transport.is_closing() and not unsent:
            return
        self._checks_unread = self._checks_unread + 1 if unsent >= self._unsent_bytes > 0 else 0
        self._unsent_bytes = unsent
        self._timer = self.loop.call_later(PATIENCE_SECONDS / CHECKS_PER_PATIENCE, self._check)
        if self._checks_unread >= CHECKS_PER_PATIENCE:
            self.transport.abort()
        elif self in self._awaited and self.flow.read_paused:  # the wait is the server's doing
            self._await_client(PATIENCE_SECONDS)
        elif self in self._awaited and time.monotonic() > self._due:
            self._drop(TooSlow(f"The request stalled for {PATIENCE_SECONDS:g} s. Send it again."))

    def _drop(self, cause: CiceroneError) -> None:
        notable = self._in_request or isinstance(cause, Unavailable)
        if notable and time.monotonic() > self._next_warning:
            BoundedConnection._next_warning = time.monotonic() + WARNING_SECONDS
            logger.warning("Closing connections, of %d open: %s", len(self.connections), cause)
        self._refuse(cause if self._in_request else None)

    def _refuse(self, cause: CiceroneError | None) -> None:
        """Close, with a problem reply unless another reply has begun."""
        self._awaited.pop(self, None)
        self.connections.discard(self)
        cycle = self.cycle
        replying = cycle and cycle.response_started and not cycle.response_complete
        if cause and not (replying or self.pipeline or self.transport.is_closing()):
            body = encode(problem(cause))
            head = (
                f"HTTP/1.1 {cause.status} {HTTPStatus(cause.status).phrase}\r\n"
                f"content-type: {MEDIA_TYPE}\r\ncontent-length: {len(body)}\r\n"
                "connection: close\r\n\r\n"
            )
            self.transport.write(head.encode() + body)
        self.transport.close()


class BoundedSocket(WebSocketsSansIOProtocol):
    """Cuts off a flood of frames, such as pings, that the route would never get to see."""

    _paid_until = 0.0

    def handle_events(self) -> None:
        now = time.monotonic()
        self._paid_until = max(self._paid_until, now) + len(self.conn.events) / FRAMES_PER_SECOND
        if self._paid_until > now + BURST_SECONDS:
            self.transport.abort()
        else:
            super().handle_events()


def _head_too_large() -> HeadersTooLarge:
    return HeadersTooLarge(
        f"The address and headers are over {MAX_HEAD_BYTES >> 10} KiB or {MAX_HEADERS} lines. "
        "Send less; in a browser, clear this site's cookies."
    )
