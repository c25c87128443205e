"""Start-up that the server and the worker share."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager


def use_one_numeric_thread() -> None:
    """Call before NumPy loads. On matrices this small, more threads only burn CPU."""
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and no garbage, which the collector would walk in vain."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def settle_heap() -> None:
    """Call once started. Turns make many short-lived objects and hardly any cycles."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
    gc.enable()
