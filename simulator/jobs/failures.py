"""The dialogues that an evaluation lost, each with its goal, beliefs and cause.

A job keeps only figures. Visitors are made from seeds, so its dialogues can be held again.
"""

from collections.abc import Iterator

from cicerone.acts import Act, ScoredActs
from cicerone.client import Client
from cicerone.records import Record
from cicerone.wire.jobs import EvaluateJob
from cicerone.wire.turns import Belief, ScoredText
from simulator.jobs import sessions
from simulator.jobs.experience import Exchange
from simulator.jobs.running import EVALUATION_STEP, EVALUATION_STREAM, Run


class FailedTurn(Record, omit_defaults=True, kw_only=True):
    meant: list[Act] | None
    """The visitor's true acts; None while waiting for the greeting."""
    text: str | None = None
    asr: list[ScoredText] | None = None
    slu: list[ScoredActs] | None = None
    belief: Belief | None
    action: str | None
    reply: list[Act]


class Failure(Record):
    policy: str
    town: str | None
    error_rate: float | None
    seed: int
    dialogue: int
    """Its place among the job's dialogues, from 0."""
    cause: str
    goal: dict[str, str]
    """The visitor's constraints at the end."""
    turns: list[FailedTurn]


def failures(client: Client, job: EvaluateJob) -> Iterator[Failure]:
    """Those of one job without a grid."""
    policy = client.policies.get(job.policy or "default")
    crowd = Run(client).crowd(job, policy.space)
    every = sessions.seeds_for(job.seed, EVALUATION_STREAM, 0, job.dialogues)
    for start in range(0, job.dialogues, EVALUATION_STEP):
        seeds = every[start : start + EVALUATION_STEP]
        episodes = sessions.simulate(client, crowd, policy.policy, seeds)
        lost = [seed for seed, episode in zip(seeds, episodes, strict=True) if not episode.success]
        again = sessions.simulate(client, crowd, policy.policy, lost, transcribe=True, explain=True)
        for seed, episode in zip(lost, again, strict=True):
            yield Failure(
                policy.policy,
                job.town,
                job.error_rate,
                job.seed,
                every.index(seed),
                episode.cause,
                episode.goal,
                [_turn(exchange) for exchange in episode.transcript],
            )


def _turn(exchange: Exchange) -> FailedTurn:
    sent, reply = exchange.sent, exchange.reply
    return FailedTurn(
        meant=exchange.meant,
        text=sent.text,
        asr=sent.asr,
        slu=sent.slu,
        belief=reply.belief,
        action=reply.why.action if reply.why else None,
        reply=reply.acts,
    )
