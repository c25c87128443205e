"""What training and evaluation jobs share: a server, checkpoints and a place to report to."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from cicerone.client import Client
from cicerone.wire.jobs import EvaluateJob, Outcome, Progress, Simulation
from simulator.jobs import evaluation, sessions
from simulator.jobs.evaluation import Scores
from simulator.jobs.world import World
from simulator.visitors.crowd import Crowd
from tourist_db.town import Town

T = TypeVar("T")

EVALUATION_STREAM, CURVE_STREAM, FIRST_ROUND_STREAM = 0, 1, 2
EVALUATION_STEP = 4_000


@dataclass
class Run:
    client: Client
    checkpoint: Callable[[Callable[[], Any]], Any] = lambda work: work()
    """Does work whose result is JSON, or recalls that result if the job is being resumed."""
    commit_to_finishing: Callable[[], None] = lambda: None
    """Raises if the job has been cancelled. Once it has returned, a cancel is refused."""
    report: Callable[[Progress], None] = lambda progress: None
    progress: Progress = field(default_factory=Progress)

    def step(self, work: Callable[[], T]) -> T:
        result: T = self.checkpoint(work)
        return result

    def advance(self, dialogues: int) -> None:
        self.progress.dialogues += dialogues
        self.report(self.progress)

    def crowd(self, job: Simulation, space: str, other_towns: Sequence[str] = ()) -> Crowd:
        town = job.town or self.client.towns.default()
        worlds = [World(Town.of(self.client.towns.snapshot(name))) for name in (town, *other_towns)]
        return Crowd(worlds, job, space)

    def scores(self, crowd: Crowd, policy: str, seeds: Sequence[int]) -> Scores:
        return evaluation.scores_of(sessions.simulate(self.client, crowd, policy, seeds))

    def _scores_as_text(self, crowd: Crowd, policy: str, seeds: Sequence[int]) -> str:
        """DBOS walks a list number by number, and a string not at all."""
        return json.dumps(self.scores(crowd, policy, seeds))

    def test(self, crowd: Crowd, policy: str, seed: int, dialogues: int) -> Scores:
        """Meet visitors that no training round has met; the same ones for the same seed."""
        scores: Scores = []
        for start in range(0, dialogues, EVALUATION_STEP):
            stop = min(start + EVALUATION_STEP, dialogues)
            seeds = sessions.seeds_for(seed, EVALUATION_STREAM, start, stop)
            scores += json.loads(self.step(partial(self._scores_as_text, crowd, policy, seeds)))
            self.advance(len(seeds))
        return scores


def evaluate(run: Run, job: EvaluateJob) -> Outcome:
    policy = job.policy or "default"
    crowd = run.crowd(job, run.client.policies.get(policy).space)
    run.progress.total = job.total_dialogues()
    scores = run.test(crowd, policy, job.seed, job.dialogues)
    outcome = Outcome(policy=policy, metrics=evaluation.measure(scores))
    if job.against:
        rival_scores = run.test(crowd, job.against, job.seed, job.dialogues)
        outcome.comparison = evaluation.compare(scores, job.against, rival_scores)
    return outcome
