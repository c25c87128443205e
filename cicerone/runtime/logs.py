"""The process log of servers and workers, as lines of JSON.

It holds no token, dialogue id or visitor's words: requests appear under their route's pattern,
and faults by their type and stack, without the message.
"""

import atexit
import logging
import os
import sys
import threading
import traceback
from collections import deque
from contextlib import suppress
from contextvars import ContextVar
from datetime import UTC, datetime
from typing import Any

import msgspec

logger = logging.getLogger("cicerone")
request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

FLUSH_SECONDS = 0.2
MAX_UNWRITTEN = 10_000

_unwritten: deque[dict[str, Any]] = deque(maxlen=MAX_UNWRITTEN)
"""A thread writes these out, so that a full disk or an unread pipe never holds up a turn."""


def log_as_json(level: str | None) -> None:
    logging.basicConfig(handlers=[_Handler()], level=logging.WARNING, force=True)
    logging.captureWarnings(True)
    logger.setLevel((level or ("warning" if sys.stderr.isatty() else "info")).upper())
    stopping = threading.Event()
    writer = threading.Thread(target=_write_until, args=[stopping], daemon=True)
    writer.start()
    atexit.register(writer.join, 1)
    atexit.register(stopping.set)


def _write_until(stopping: threading.Event) -> None:
    encode, last = msgspec.json.Encoder(enc_hook=repr).encode_lines, False
    while not last:
        last = stopping.wait(FLUSH_SECONDS)
        with suppress(OSError, UnicodeError):
            lines = encode([_unwritten.popleft() for _ in range(len(_unwritten))])
            while lines:
                lines = lines[os.write(sys.stderr.fileno(), lines) :]


def note(level: str, message: str, **fields: Any) -> None:
    """Write a line whatever the level, at a fraction of the cost of `logging`."""
    _unwritten.append({"time": datetime.now(UTC), "level": level, "message": message, **fields})


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        fields: dict[str, Any] = {"logger": record.name}
        if request := request_id.get():
            fields["request_id"] = request
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            fields["error"] = type(error).__name__
            fields["stack"] = [f"{at.filename}:{at.lineno} in {at.name}" for at in frames]
        note(record.levelname.lower(), record.getMessage(), **fields)
