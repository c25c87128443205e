"""Lets a background thread use the encoder, and the process still end cleanly and at once."""

import atexit
from collections.abc import Callable, Sequence
from threading import Event, Lock

STEP = 128

_exiting = Event()
_working = Lock()


def in_steps(work: Callable[[Sequence[str]], None], texts: Sequence[str]) -> None:
    """Do the work on some texts at a time, and stop early if the process is ending."""
    for start in range(0, len(texts), STEP):
        if _exiting.is_set():
            return
        with _working:
            work(texts[start : start + STEP])


@atexit.register
def _finish_step() -> None:
    # ONNX Runtime aborts the process if Python ends a daemon thread in the middle of a run.
    _exiting.set()
    _working.acquire()
