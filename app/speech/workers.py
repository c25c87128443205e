"""A model in processes of its own, so that it never holds the server's interpreter lock."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from pkgutil import resolve_name
from typing import Any

from cicerone.errors import Unavailable
from cicerone.runtime.logs import log_as_json, logger
from cicerone.runtime.process import use_one_numeric_thread


class Workers:
    """A pool of processes. Each builds `kind` (`module:class`) from `model`, and calls it."""

    def __init__(self, kind: str, model: str, setting: str, processes: int, queue: int) -> None:
        self._model = (kind, model, setting)
        self._processes, self._queue = processes, queue
        self._pool: ProcessPoolExecutor | None = None
        self._loaded: ProcessPoolExecutor | None = None
        self._in_hand = 0

    @property
    def has_idle_process(self) -> bool:
        return self._in_hand < self._processes

    async def load(self) -> None:
        if self._pool is None or self._pool is not self._loaded:
            await self.run()

    async def run(self, *arguments: object) -> Any:
        """Call the model with these arguments. With none, only load it."""
        if self._in_hand >= self._queue:
            raise Unavailable("Speech is busy. Try again in a moment, or use text.")
        if self._pool is None:
            context = multiprocessing.get_context("spawn")
            self._pool = ProcessPoolExecutor(self._processes, context, _start_process)
        pool = self._pool
        self._in_hand += 1
        try:
            result = await asyncio.wrap_future(pool.submit(_call, self._model, arguments))
            self._loaded = pool
            return result
        except BrokenProcessPool as error:
            if self._pool is pool:
                self._pool = None
            raise Unavailable("The speech process stopped, and will restart. Try again.") from error
        finally:
            self._in_hand -= 1

    def close(self) -> None:
        """A download under way is not waited for."""
        if self._pool is not None:
            self._pool.shutdown(wait=False, cancel_futures=True)
            for process in multiprocessing.active_children():
                process.terminate()


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    use_one_numeric_thread()
    log_as_json("warning")
    threading.Thread(target=_end_with_server, daemon=True).start()


def _end_with_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)


def _call(model: tuple[str, str, str], arguments: tuple[object, ...]) -> object:
    loaded = _load(*model)
    return loaded(*arguments) if arguments else None


@cache
def _load(kind: str, model: str, setting: str) -> Callable[..., object]:
    try:
        loaded: Callable[..., object] = resolve_name(kind)(model)
    except Exception as error:
        # The cause may name paths and hosts, which are the operator's business alone.
        logger.error("Could not load %s=%s: %s", setting, model, error)
        raise Unavailable(
            f"The speech model named by {setting} could not be loaded; the server's log says why. "
            "Let the server reach huggingface.co once, or set it to a copy on disk. Text works."
        ) from error
    return loaded
