"""How good the shipped policy and the default learner are.

python -m benchmarks.policies --data FOLDER [--only baselines visitors ...]
"""

import argparse

import numpy as np

from benchmarks.harness import header, row, running
from cicerone import Act, EvaluateJob, TrainJob
from cicerone.registry import LEARNERS
from simulator.jobs.running import Run

TOWNS = ("cambridge", "camrestaurants", "sfrestaurants")
SEED = 2027


def shown(metrics):
    margin = metrics.reward_interval[1] - metrics.reward
    return f"{metrics.success:.1%}, {metrics.reward:.2f} ± {margin:.2f}"


def evaluate(client, dialogues=4000, **settings):
    return client.jobs.run(EvaluateJob(dialogues=dialogues, seed=SEED, **settings))


def baselines(client):
    header("Town", "Error", "`default`", "`handcrafted`", "Reward gain (95% interval)")
    for town in ("cambridge", "sfrestaurants"):
        for rate in (0, 0.15, 0.3, 0.45):
            job = evaluate(
                client, town=town, error_rate=rate, policy="default", against="handcrafted"
            )
            rival = job.comparison
            gain = "{:+.2f} ({:+.2f} to {:+.2f})".format(
                rival.reward_gain, *rival.reward_gain_interval
            )
            row(town, f"{rate:.0%}", shown(job.metrics), shown(rival.metrics), gain)


def pydial(client):
    rates, setting = (0, 0.15, 0.3), {"town": "camrestaurants", "visitors": "pydial"}
    header("Success, reward", *(f"{rate:.0%} error" for rate in rates))
    cells = []
    for rate in rates:
        crowd = Run(client).crowd(EvaluateJob(error_rate=rate, **setting), "tourist")
        success, reward = np.mean([bare_rule(crowd.visitor(seed)) for seed in range(4000)], axis=0)
        cells.append(f"{success:.1%}, {reward:.2f}")
    row("The bare rule, with no tracker", *cells)
    for policy, form in (
        ("eager", "top"),
        ("handcrafted", "slu"),
        ("default", "slu"),
        ("default", "top"),
    ):
        jobs = [evaluate(client, policy=policy, form=form, error_rate=r, **setting) for r in rates]
        row(f"`{policy}`, from `{form}`", *(shown(job.metrics) for job in jobs))


def bare_rule(visitor):
    """Trust the top hypothesis, offer early, never confirm: the yardstick for the preset itself."""
    user, town = visitor.user, visitor.channel.world.town
    slots, goal, offered = ("food", "area", "pricerange"), {}, []
    while not user.finished:
        turn = visitor.next_turn()
        acts = turn.slu[0].acts if turn.slu else []
        goal |= {act.slot: act.value for act in acts if act.act == "inform" and act.slot in slots}
        venues = town.best(town.matching(goal.items()), {}, len(town.venues))
        if Act("bye") in acts:
            user.hear([Act("bye")])
        elif not goal:
            user.hear([Act("request", "food") if turn.slu else Act("welcomemsg")])
        elif not venues:
            user.hear(
                [Act("canthelp", s, value) for s, value in goal.items() if value != "dontcare"]
            )
        else:
            if Act("reqalts") in acts or not offered or offered[-1] not in venues:
                offered.append(next((v for v in venues if v not in offered), venues[0]))
            told = dict.fromkeys([*slots, *(act.slot for act in acts if act.act == "request")])
            facts = [Act("inform", s, offered[-1].facts.get(s, "unknown")) for s in told]
            user.hear([Act("offer", "name", offered[-1].name), *facts])
    success, reward = user.outcome()
    return success, reward - user.turns


def visitors(client):
    header("Visitors, on camrestaurants", "`default`", "Turns to a right venue", "`handcrafted`")
    for preset in ("dstc2", "hurried"):
        job = evaluate(client, town="camrestaurants", visitors=preset, against="handcrafted")
        row(
            preset,
            shown(job.metrics),
            f"{job.metrics.turns_to_offer:.2f}",
            shown(job.comparison.metrics),
        )


def learners(client):
    header("Learner, 3,000 dialogues on cambridge", "15% error", "30% error")
    for algorithm in LEARNERS.own:
        jobs = [TrainJob(town="cambridge", algorithm=algorithm, error_rate=r) for r in (0.15, 0.3)]
        done = [client.jobs.run(job) for job in jobs]
        row(f"`{algorithm}`", *(shown(job.metrics) for job in done))
    starts = [job.progress.curve[0] for job in done]
    row("Any allowed action, 250 dialogues", *(f"{s.success:.1%}, {s.reward:.2f}" for s in starts))


def seeds(client):
    header("Seed", "Reward after 2,500 dialogues", "After 20,000")
    rewards = []
    for seed in range(5):
        job = TrainJob(town="cambridge", error_rate=0.15, seed=seed)
        sized = [job.model_copy(update={"dialogues": size}) for size in (2_500, 20_000)]
        rewards.append([client.jobs.run(job).metrics.reward for job in sized])
        row(seed, *(f"{reward:.2f}" for reward in rewards[-1]))
    row("mean", *(f"{reward:.2f}" for reward in np.mean(rewards, axis=0)))


PARTS = {part.__name__: part for part in (baselines, pydial, visitors, learners, seeds)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with running(options.data, TOWNS) as server:
        for name in options.only:
            PARTS[name](server.client)


if __name__ == "__main__":
    main()
