"""Cicerone: wire types, the typed HTTP client and the command line."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cicerone.acts import Act, ScoredActs
    from cicerone.client import Client
    from cicerone.errors import CiceroneError
    from cicerone.wire.jobs import EvaluateJob, TrainJob
    from cicerone.wire.turns import Reply, ScoredText, Turn

__all__ = [
    "Act", "CiceroneError", "Client", "EvaluateJob", "Reply", "ScoredActs", "ScoredText",
    "TrainJob", "Turn",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts quickly.
    if name in __all__:
        for module in ("errors", "acts", "wire.turns", "wire.jobs", "client"):
            if found := getattr(import_module(f"cicerone.{module}"), name, None):
                return found
    raise AttributeError(f"module 'cicerone' has no attribute {name!r}")
