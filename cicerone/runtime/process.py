"""Start-up that the server and the worker share."""

import gc
import os


def use_one_numeric_thread() -> None:
    """Call before NumPy loads. On matrices this small, more threads only burn CPU."""
    for library in ("OPENBLAS", "OMP", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")


def settle_heap() -> None:
    """Make the garbage collector pass over what start-up built, and run seldom.

    Turns make many short-lived objects and hardly any cycles. Without this, a text turn was
    measured to cost three tenths more.
    """
    gc.freeze()
    gc.set_threshold(50_000, 20, 20)
