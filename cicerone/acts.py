"""Dialogue acts, under the names of DSTC2."""

from dataclasses import dataclass
from typing import Annotated, Literal, get_args

from pydantic import ConfigDict, Field, with_config

UserActName = Literal[
    "hello", "inform", "request", "confirm", "deny", "affirm", "negate", "reqalts", "reqmore",
    "repeat", "restart", "ack", "thankyou", "bye", "help",
]  # fmt: skip
SystemActName = Literal[
    "welcomemsg", "request", "expl-conf", "impl-conf", "select", "offer", "inform", "canthelp",
    "reqmore", "repeat", "bye",
]  # fmt: skip
USER_ACTS = frozenset(get_args(UserActName))
SYSTEM_ACTS = frozenset(get_args(SystemActName))

DONTCARE = "dontcare"
"""The value that lifts a constraint."""
UNKNOWN = "unknown"
"""The value that the system gives for a fact that the database lacks."""
THIS = "this"
"""The slot that stands for whatever the system just asked about."""

# Slots that belong to the conversation and not to any town.
MATCH_COUNT = "match-count"
"""`request`: how many venues fit? `inform`: that number."""
MATCH_LIST = "match-list"
"""`request`: name the venues that fit. `inform`: one of those names."""
OUT_OF_SCOPE = "out-of-scope"
"""`request` and `canthelp`: a service that a guide doesn't give, such as `booking` or `taxi`."""

MAX_ACTS = 32


@with_config(ConfigDict(extra="forbid"))
@dataclass(slots=True, frozen=True)
class Act:
    act: Annotated[str, Field(max_length=40)]
    slot: Annotated[str, Field(max_length=200)] | None = None
    value: str | None = None


@with_config(ConfigDict(extra="forbid"))
@dataclass(slots=True)
class ScoredActs:
    """One entry of an N-best list of meanings. No acts: nothing was understood."""

    acts: Annotated[list[Act], Field(max_length=MAX_ACTS)]
    confidence: Annotated[float, Field(ge=0, le=1.05, allow_inf_nan=False)] = 1.0


def canonical(value: str) -> str:
    """The form in which values are tracked and compared."""
    return " ".join(value.lower().split())
