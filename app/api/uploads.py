"""A bound on the memory that all visitors' request bodies hold together."""

from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException
from starlette.types import Message, Receive

from cicerone.errors import Unavailable

MAX_BYTES = 64 * 2**20


class Uploads:
    """Once the room is full, bodies over their share of it are refused. Small ones still pass."""

    def __init__(self) -> None:
        self._bytes = self._requests = 0

    @contextmanager
    def counting(self, receive: Receive) -> Iterator[Receive]:
        """A `receive` whose bytes count until the block ends."""
        held = 0

        async def receive_if_room() -> Message:
            nonlocal held
            message = await receive()
            size = len(message.get("body", b""))
            held += size
            self._bytes += size
            if self._bytes > MAX_BYTES and held > MAX_BYTES / self._requests:
                refusal = Unavailable("The server is busy with other uploads. Try again shortly.")
                raise HTTPException(503) from refusal  # FastAPI lets no other kind through here
            return message

        self._requests += 1
        try:
            yield receive_if_room
        finally:
            self._requests -= 1
            self._bytes -= held
