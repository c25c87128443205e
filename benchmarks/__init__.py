"""Timings and reproductions. Run each from the checkout, as `python -m benchmarks.NAME`."""

from cicerone.runtime.process import use_one_numeric_thread

use_one_numeric_thread()
