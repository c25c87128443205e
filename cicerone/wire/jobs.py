"""Training and evaluation jobs."""

import math
from datetime import datetime
from itertools import product
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import BaseModel, Field, FiniteFloat, model_validator

from cicerone.registry import LEARNERS, VISITORS, Registry
from cicerone.wire.policies import POLICY_NAME, CurvePoint, Metrics, PolicyName
from cicerone.wire.simulation import Chance, Frozen, Visitors
from cicerone.wire.turns import Identifier

QUEUE = "jobs"
WORKFLOW = "job"
APPLICATION = "cicerone"
WORKFLOW_VERSION = "1"
"""DBOS's default is a hash of the source, which would strand running jobs at every upgrade."""
PROGRESS_EVENT = "progress"

MAX_DIALOGUES = 1_000_000
MAX_PARTS = 1_000
MAX_GRID_DIALOGUES = 100_000_000
MIN_PROMOTION_DIALOGUES = 200
"""Below this the normal interval of the gain can't be trusted."""


def _listed(registry: Registry) -> Any:
    """The schema lists the names. Only the server checks them: a client may lack its plug-ins."""
    return Field(
        pattern=POLICY_NAME, json_schema_extra=lambda s: s.update(enum=[*registry.names()])
    )


Algorithm = Annotated[str, _listed(LEARNERS)]
Preset = Annotated[str, _listed(VISITORS)]
Dialogues = Annotated[int, Field(ge=1, le=MAX_DIALOGUES)]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Scalar = bool | int | FiniteFloat | Identifier | None

T = TypeVar("T")
Axis = Annotated[tuple[T, ...], Field(max_length=MAX_PARTS)]


class Grid(Frozen):
    """Values that replace the job's own. Each combination is a part, which any worker may run."""

    town: Axis[Identifier] = ()
    visitors: Axis[Preset] = ()
    algorithm: Axis[Algorithm] = ()
    policy: Axis[Identifier] = ()
    dialogues: Axis[Dialogues] = ()
    error_rate: Axis[Chance] = ()
    seed: Axis[Seed] = ()

    def axes(self) -> dict[str, tuple[Any, ...]]:
        return {name: tuple(dict.fromkeys(values)) for name, values in self if values}


class Simulation(Frozen):
    town: Identifier | None = None
    """The server's default town if left out."""
    visitors: Preset | Visitors = "standard"
    error_rate: Chance | None = None
    """The chance that the top hypothesis is wrong. Left out, the visitors' own: mostly 0.15."""
    form: Literal["slu", "top", "text", "asr"] | None = None
    """Replaces the `form` of the visitors' channel."""
    seed: Seed = 0
    dialogues: Dialogues
    grid: Grid | None = None

    def parts(self) -> list[Self]:
        """One request for each combination of the grid; without a grid, just this one.

        >>> [part.seed for part in TrainJob(grid=Grid(seed=(3, 4))).parts()]
        [3, 4]
        """
        axes = self.grid.axes() if self.grid else {}
        return [
            self.model_copy(update=dict(zip(axes, values, strict=True), grid=None))
            for values in product(*axes.values())
        ]

    @model_validator(mode="after")
    def _check_grid(self) -> Self:
        axes = self.grid.axes() if self.grid else {}
        for name in axes.keys() - type(self).model_fields.keys():
            raise ValueError(f"this kind of job has no {name} for the grid to vary")
        if (count := math.prod(map(len, axes.values()))) > MAX_PARTS:
            raise ValueError(f"a grid has at most {MAX_PARTS} parts, not {count}; split it")
        sizes = axes.get("dialogues", (self.dialogues,))
        if sum(sizes) * count // len(sizes) > MAX_GRID_DIALOGUES:
            raise ValueError(f"a grid has at most {MAX_GRID_DIALOGUES:,} dialogues; split it")
        return self


class TrainJob(Simulation):
    kind: Literal["train"] = "train"
    algorithm: Algorithm = "neural-fq"
    space: Literal["open", "tourist", "form"] = "open"
    """`tourist` has fewer actions, and a mask that keeps any policy polite."""
    dialogues: Dialogues = 3_000
    other_towns: Annotated[tuple[Identifier, ...], Field(max_length=50)] = ()
    """More towns in which to hold the training dialogues."""
    source: Literal["simulation", "log"] = "simulation"
    """`log` learns from the latest real dialogues whose visitors said whether they were helped."""
    settings: dict[Identifier, Scalar | Axis[Scalar]] = Field(default={}, max_length=50)
    """Changes to the learner's settings."""
    evaluation_dialogues: Dialogues = 2_000
    curve_dialogues: Annotated[int, Field(ge=0, le=MAX_DIALOGUES)] = 0
    """Above 0, each point of the curve is an evaluation of this size, without exploration."""
    name: PolicyName | None = None
    """The name to store the policy under; the algorithm's if left out."""
    promote: bool = False
    """Serve it in the town, if it beats the serving policy on the same goals, beyond noise."""

    def total_dialogues(self) -> int:
        return self.dialogues + self.evaluation_dialogues * (2 if self.promote else 1)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.space == "form" and (self.promote or self.source == "log"):
            raise ValueError("promotion and learning from the log take the open or tourist space")
        if self.promote and self.grid:
            raise ValueError("a grid can't be promoted; activate the best of its parts")
        if self.promote and self.evaluation_dialogues < MIN_PROMOTION_DIALOGUES:
            raise ValueError(
                f"promotion takes {MIN_PROMOTION_DIALOGUES} evaluation_dialogues or more"
            )
        return self


class EvaluateJob(Simulation):
    kind: Literal["evaluate"] = "evaluate"
    policy: Identifier | None = None
    """The town's serving policy if left out."""
    dialogues: Dialogues = 2_000
    against: Identifier | None = None
    """Another policy to meet the same visitors, for a paired comparison."""

    def total_dialogues(self) -> int:
        return self.dialogues * (2 if self.against else 1)


JobRequest = Annotated[TrainJob | EvaluateJob, Field(discriminator="kind")]


class Comparison(BaseModel):
    """Two policies on the same visitors."""

    against: str
    metrics: Metrics
    """Those of `against`."""
    reward_gain: float
    reward_gain_interval: tuple[float, float]


class Progress(BaseModel):
    dialogues: int = 0
    total: int = 0
    curve: list[CurvePoint] = []


class Outcome(BaseModel):
    policy: str | None = None
    metrics: Metrics | None = None
    comparison: Comparison | None = None
    promoted: bool | None = None


class Workers(BaseModel):
    alive: int


class Job(Outcome):
    id: str
    status: Status
    request: JobRequest
    created_at: datetime
    progress: Progress = Progress()
    error: str | None = None
    parts: list["Job"] = []
    """A grid's jobs, in the order of `Grid`'s fields. It ends when all of them have."""
