"""A cache for one object's method."""

import weakref
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TypeVar

T = TypeVar("T")


def remembering(size: int, method: Callable[..., T], owner: object) -> Callable[..., T]:
    """It holds its owner weakly. In a cycle, a replaced town would stay in memory for long."""
    return lru_cache(size)(partial(method, weakref.proxy(owner)))
