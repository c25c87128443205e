"""Training and evaluation jobs."""

from datetime import datetime
from typing import Annotated, Literal, Self

from pydantic import BaseModel, Field, JsonValue, model_validator

from cicerone.wire.policies import CurvePoint, Metrics, PolicyName
from cicerone.wire.simulation import Chance, Frozen, Preset, Visitors
from cicerone.wire.turns import Identifier

QUEUE = "jobs"
WORKFLOW = "job"
APPLICATION = "cicerone"
WORKFLOW_VERSION = "1"
"""DBOS's default is a hash of the source, which would strand running jobs at every upgrade."""
PROGRESS_EVENT = "progress"
WORK_SUFFIX = "-work"
"""A job's checkpoints and progress belong to a child workflow, deleted when the job succeeds."""

MAX_DIALOGUES = 1_000_000
MIN_PROMOTION_DIALOGUES = 200
"""Below this the normal interval of the gain can't be trusted."""

Algorithm = Literal["neural-fq", "lsfq", "lspi", "sparse-lsfq", "sparse-lspi", "grid-mc"]
Dialogues = Annotated[int, Field(ge=1, le=MAX_DIALOGUES)]
Status = Literal["queued", "running", "succeeded", "failed", "cancelled"]


class Simulation(Frozen):
    town: Identifier | None = None
    """The server's default town if left out."""
    visitors: Preset | Visitors = "standard"
    error_rate: Chance | None = None
    """The chance that the top hypothesis is wrong. Left out, the visitors' own: mostly 0.15."""
    form: Literal["slu", "top", "text", "asr"] | None = None
    """Replaces the `form` of the visitors' channel."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0


class TrainJob(Simulation):
    kind: Literal["train"] = "train"
    algorithm: Algorithm = "neural-fq"
    space: Literal["tourist", "form"] = "tourist"
    dialogues: Dialogues = 3_000
    other_towns: Annotated[tuple[Identifier, ...], Field(max_length=50)] = ()
    """More towns in which to hold the training dialogues."""
    source: Literal["simulation", "log"] = "simulation"
    """`log` learns from the latest real dialogues whose visitors said whether they were helped."""
    settings: dict[str, JsonValue] = Field(default={}, max_length=50)
    """Changes to the learner's settings."""
    evaluation_dialogues: Dialogues = 2_000
    curve_dialogues: Annotated[int, Field(ge=0, le=MAX_DIALOGUES)] = 0
    """Above 0, each point of the curve is an evaluation of this size, without exploration."""
    name: PolicyName | None = None
    """The name to store the policy under; the algorithm's if left out."""
    promote: bool = False
    """Serve it in the town, if it beats the serving policy on the same goals, beyond noise."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.space == "form" and (self.promote or self.source == "log"):
            raise ValueError("promotion and learning from the log take the tourist space")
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


class Job(Outcome):
    id: str
    status: Status
    request: JobRequest
    created_at: datetime
    progress: Progress = Progress()
    error: str | None = None
