"""Stored policies, and which of them serve a town."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    JsonValue,
    ValidationError,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from cicerone.wire.turns import Identifier

POLICY_NAME = r"^[A-Za-z0-9][A-Za-z0-9._-]{0,63}$"


def _explain_name(name: object, check: ValidatorFunctionWrapHandler) -> object:
    try:
        return check(name)
    except ValidationError:
        raise ValueError(
            "use up to 64 letters, digits, dots, dashes and underscores, with no spaces, and "
            "begin with a letter or digit"
        ) from None


PolicyName = Annotated[str, Field(pattern=POLICY_NAME), WrapValidator(_explain_name)]
Interval = tuple[float, float]


class Metrics(BaseModel):
    """Means over dialogues, each with its 95% interval."""

    dialogues: int
    success: float
    success_interval: Interval
    reward: float
    reward_interval: Interval
    turns: float
    turns_interval: Interval
    turns_to_offer: float
    """Turns until a venue that fits the goal of that moment is offered; all of them if none is."""


class CurvePoint(BaseModel):
    dialogues: int
    """How many the learner had learned from."""
    success: float
    reward: float
    turns: float


class Provenance(BaseModel):
    """How a policy came to be."""

    algorithm: str
    seed: int | None = None
    learner: dict[str, JsonValue] = {}
    simulator: dict[str, JsonValue] = {}
    curve: list[CurvePoint] = []
    metrics: Metrics | None = None


class PolicyInfo(BaseModel):
    policy: str
    """`name@version`."""
    name: str
    version: int
    kind: str
    space: str
    checksum: str
    created_at: datetime
    provenance: Provenance


class Draft(BaseModel):
    policy: str
    """What a simulated turn names to use it."""


class Activation(BaseModel):
    """One policy, or several that share the town's new dialogues by weight."""

    model_config = ConfigDict(
        extra="forbid", json_schema_extra={"examples": [{"policy": "default"}]}
    )

    policy: Identifier | None = None
    split: (
        Annotated[
            dict[Identifier, Annotated[float, Field(gt=0, le=1e9)]],
            Field(min_length=1, max_length=10),
        ]
        | None
    ) = None
    replaces: Identifier | None = None
    """Change nothing unless this policy alone is serving."""

    @model_validator(mode="after")
    def _one_of(self) -> Self:
        if (self.policy is None) == (self.split is None):
            raise ValueError("give either policy or split")
        return self


class Serving(BaseModel):
    town: str
    policy: str
    """The one with the largest share."""
    split: dict[str, float]
    """Each policy's share of new dialogues."""
    since: datetime | None
    """Null while the town has only ever had the default."""


class VisitorOutcomes(BaseModel):
    """How real visitors fared with one policy, with 95% intervals.

    Dialogues that never got past the greeting are left out.
    """

    policy: str
    dialogues: int
    offered: float
    """The share in which a venue was offered."""
    offered_interval: Interval
    served: float
    """The share in which, as the replies show, the visitor got all that they asked for."""
    served_interval: Interval
    turns: float
    """How often the visitor spoke."""
    turns_interval: Interval
    rated: int
    """How many visitors said whether they were helped."""
    helped: float | None
    """The share of those who were."""
    helped_interval: Interval | None


class Period(Serving):
    """From one activation to the next, and the dialogues that started in between."""

    until: datetime | None
    outcomes: list[VisitorOutcomes]
