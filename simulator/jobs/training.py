"""A training job: gather dialogues, fit, repeat; then evaluate, store and perhaps promote."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from cicerone.errors import Conflict, Invalid
from cicerone.wire.jobs import Outcome, TrainJob
from cicerone.wire.policies import CurvePoint, Provenance
from policy_store import file_format
from policy_store.policy import Policy
from policy_store.spaces import SPACES
from simulator.jobs import evaluation, sessions
from simulator.jobs.evaluation import Scores
from simulator.jobs.experience import Episode, Experience
from simulator.jobs.running import CURVE_STREAM, FIRST_ROUND_STREAM, Run
from simulator.learners import make_learner
from simulator.learners.base import Round
from simulator.visitors.agenda_user import SUCCESS_REWARD, TURN_REWARD
from simulator.visitors.crowd import Crowd

MIN_RATED_DIALOGUES = 20
ANY_POLICY = {"open": "random", "tourist": "eager", "form": "fill-and-close"}
"""At an exploration rate of 1, a policy only says which space to act in."""


def train(run: Run, job: TrainJob) -> Outcome:
    trainer = _Trainer(run, job)
    run.progress.total = job.total_dialogues()
    policy = trainer.from_log() if job.source == "log" else trainer.from_simulation()

    crowd = run.crowd(job, job.space) if job.other_towns else trainer.crowd
    scores = run.test(crowd, trainer.draft(policy), job.seed, job.evaluation_dialogues)
    provenance = Provenance(
        algorithm=job.algorithm,
        seed=job.seed,
        learner=trainer.learner.model_dump(mode="json"),
        simulator=_simulator_settings(job, crowd),
        curve=run.progress.curve,
        metrics=evaluation.measure(scores),
    )
    file = file_format.write(replace(policy, provenance=provenance))
    rival = _serving_rival(run, job, crowd) if job.promote else None
    run.commit_to_finishing()
    stored = run.step(lambda: run.client.policies.upload(file, job.name or job.algorithm).policy)
    outcome = Outcome(policy=stored, metrics=provenance.metrics)
    if rival:
        outcome.comparison = evaluation.compare(scores, rival.policy, rival.scores)
        better = outcome.comparison.reward_gain_interval[0] > 0
        outcome.promoted = better and run.step(partial(_activate, run, job, stored, rival.policy))
    return outcome


class _Trainer:
    def __init__(self, run: Run, job: TrainJob) -> None:
        self.run, self.job = run, job
        self.space = SPACES[job.space]
        self.learner = make_learner(job.algorithm, job.space, job.settings)
        self.crowd = run.crowd(job, job.space, job.other_towns)

    def draft(self, policy: Policy) -> str:
        return self.run.client.policies.draft(file_format.write(policy))

    def from_simulation(self) -> Policy:
        run, learner = self.run, self.learner
        gatherer = learner.corpus_policy
        if gatherer and run.client.policies.get(gatherer).space != self.job.space:
            raise Invalid(f"corpus_policy must be a policy of the space {self.job.space!r}.")
        policy: Policy | None = None
        memory: list[Experience] = []
        held = 0
        for number, plan in enumerate(learner.rounds(self.job.dialogues)):
            result = run.step(partial(self._round, number, plan, held, memory, policy))
            if result["samples"]:
                memory = self._remember(memory, Experience.from_text(result["samples"]))
            policy = file_format.read(result["policy"].encode())
            run.progress.curve.append(CurvePoint.model_validate(result["point"]))
            run.advance(plan.dialogues)
            held += plan.dialogues
        assert policy is not None
        return policy

    def _round(
        self, number: int, plan: Round, held: int, memory: list[Experience], previous: Policy | None
    ) -> dict[str, Any]:
        run, job = self.run, self.job
        actor = self.learner.corpus_policy or (
            self.draft(previous) if previous else ANY_POLICY[job.space]
        )
        seeds = sessions.seeds_for(job.seed, FIRST_ROUND_STREAM + number, 0, plan.dialogues)
        episodes = sessions.simulate(run.client, self.crowd, actor, seeds, plan.exploration)
        fresh = Experience.of(episodes)
        policy = self._fit(Experience.joined(self._remember(memory, fresh)), previous, number)
        if job.curve_dialogues:
            seeds = sessions.seeds_for(job.seed, CURVE_STREAM, 0, job.curve_dialogues)
            scores = run.scores(self.crowd, self.draft(policy), seeds)
            point = evaluation.curve_point(held + plan.dialogues, scores)
        else:
            point = evaluation.curve_point(held, evaluation.scores_of(episodes))
        return {
            "samples": fresh.to_text() if self.learner.memory else None,
            "policy": file_format.write(policy).decode(),
            "point": point.model_dump(),
        }

    def _remember(self, memory: list[Experience], fresh: Experience) -> list[Experience]:
        kept = [*memory, fresh]
        while len(kept) > 1 and sum(map(len, kept)) > self.learner.memory:
            del kept[0]
        return kept

    def _fit(self, samples: Experience, previous: Policy | None, number: int) -> Policy:
        rng = np.random.default_rng([self.job.seed, number])
        arrays = self.learner.fit(self.space, samples, previous.arrays if previous else None, rng)
        return Policy(
            self.learner.kind, self.space, arrays, Provenance(algorithm=self.job.algorithm)
        )

    def from_log(self) -> Policy:
        file = self.run.step(lambda: file_format.write(self._fit(self._logged(), None, 0)).decode())
        self.run.advance(self.job.dialogues)
        return file_format.read(file.encode())

    def _logged(self) -> Experience:
        """Real dialogues earn what simulated ones do, with the visitor's word for success."""
        episodes = []
        for dialogue in self.run.client.dialogues.log(self.job.town, True, self.job.dialogues):
            decisions = [turn.decision for turn in dialogue.turns if turn.decision]
            if decisions and len(decisions[0].features) == len(self.space.features):
                rewards = [TURN_REWARD] * len(decisions)
                rewards[-1] += SUCCESS_REWARD * bool(dialogue.success)
                episodes.append(Episode(decisions=decisions, rewards=rewards))
        if len(episodes) < MIN_RATED_DIALOGUES:
            raise Invalid(
                f"Learning takes at least {MIN_RATED_DIALOGUES} dialogues with feedback, and "
                f"{self.job.town} has {len(episodes)}. Gather more, or train on simulation."
            )
        return Experience.of(episodes)


def _simulator_settings(job: TrainJob, crowd: Crowd) -> dict[str, Any]:
    left_out = {"kind", "name", "promote", "settings", "algorithm", "seed"}
    settings = job.model_dump(mode="json", exclude=left_out)
    return settings | (crowd.kinds[0].model_dump(mode="json") if len(crowd.kinds) == 1 else {})


@dataclass(frozen=True)
class _Rival:
    policy: str
    scores: Scores


def _serving_rival(run: Run, job: TrainJob, crowd: Crowd) -> _Rival:
    policy = run.step(lambda: run.client.policies.serving(job.town or "").policy)
    return _Rival(policy, run.test(crowd, policy, job.seed, job.evaluation_dialogues))


def _activate(run: Run, job: TrainJob, policy: str, replaces: str) -> bool:
    try:
        run.client.policies.activate(job.town or "", policy, replaces=replaces)
    except Conflict:
        return False  # the operator has chosen something else meanwhile
    return True
