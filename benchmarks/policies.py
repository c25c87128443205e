"""How good the shipped policies and the learners are, and how fast the vector environment is.

python -m benchmarks.policies --data FOLDER [--only demanding pydial ...] [--dialogues 2000]
"""

import argparse
import os

import gymnasium
import numpy as np

from benchmarks.harness import Clock, header, row, running
from cicerone import EvaluateJob, TrainJob
from cicerone.registry import LEARNERS
from simulator.jobs import evaluation, sessions
from simulator.jobs.running import Run

TOWNS = ("cambridge", "camrestaurants", "sfrestaurants")
SEED = 2027
POLICIES = ("default", "handcrafted", "eager", "random")
PYDIAL_CASES = (
    ("camrestaurants", "pydial", 0),
    ("camrestaurants", "pydial", 0.15),
    ("camrestaurants", "pydial", 0.3),
    ("camrestaurants", "pydial-reticent", 0.15),
    ("sfrestaurants", "pydial", 0.15),
    ("sfrestaurants", "pydial", 0.3),
)


def shown(metrics):
    return f"{metrics.success:.1%}, {metrics.reward:.2f}"


def compare(client, dialogues, cases, policies=POLICIES):
    """Every policy meets the same visitors. `random`, which is far behind, meets a quarter."""
    header("Town", "Visitors", "Error", *(f"`{name}`" for name in policies), "First less second")
    run = Run(client)
    for town, visitors, rate in cases:
        crowd = run.crowd(EvaluateJob(town=town, visitors=visitors, error_rate=rate), "open")
        counts = [dialogues // 4 if name == "random" else dialogues for name in policies]
        scores = [run.test(crowd, p, SEED, n) for p, n in zip(policies, counts, strict=True)]
        paired = evaluation.compare(scores[0], policies[1], scores[1])
        gain = (
            f"{paired.reward_gain:+.2f} ± {paired.reward_gain_interval[1] - paired.reward_gain:.2f}"
        )
        cells = [shown(evaluation.measure(own)) for own in scores]
        row(town, f"`{visitors}`", "own" if rate is None else f"{rate:.0%}", *cells, gain)


def demanding(client, dialogues):
    cases = [("cambridge", 0.3), ("sfrestaurants", 0.3), ("cambridge", 1)]
    compare(client, dialogues, [(town, "demanding", rate) for town, rate in cases])


def pydial(client, dialogues):
    compare(client, dialogues, PYDIAL_CASES)


def calibration(client, dialogues):
    """`default-masked` is the policy that has met PyDial's own user."""
    compare(client, dialogues, PYDIAL_CASES, ("default-masked", "eager"))


def visitors(client, dialogues):
    cases = [("cambridge", "standard"), ("camrestaurants", "dstc2"), ("camrestaurants", "hurried")]
    compare(client, dialogues, [(town, kind, None) for town, kind in cases])


def typed(client, dialogues):
    header("Policy", "Typed turns with a choice", "Allowed actions, on average")
    crowd = Run(client).crowd(EvaluateJob(town="cambridge", form="text", error_rate=0), "open")
    for policy in ("default", "default-masked"):
        episodes = sessions.simulate(client, crowd, policy, range(dialogues // 4), exploration=0.0)
        options = np.array([d.mask.bit_count() for episode in episodes for d in episode.decisions])
        row(f"`{policy}`", f"{np.mean(options > 1):.0%}", f"{options.mean():.1f}")


def learners(client, dialogues):
    header("Learner, 3,000 `demanding` dialogues at 30% error", "Success, reward")
    for algorithm in LEARNERS.own:
        setting = {"town": "cambridge", "visitors": "demanding", "error_rate": 0.3}
        job = TrainJob(algorithm=algorithm, evaluation_dialogues=dialogues // 2, **setting)
        row(f"`{algorithm}`", shown(client.jobs.run(job).metrics))


def environment(client, dialogues):
    """Random allowed actions, so that most steps take both of their requests."""
    envs = gymnasium.make_vec("simulator:Cicerone-v0", 512, town="cambridge", client=client)
    rng, steps, ended = np.random.default_rng(SEED), 0, np.zeros(512, bool)
    envs.reset(seed=SEED)
    with Clock(os.getpid()) as clock:
        while steps < 10 * dialogues:
            steps += np.count_nonzero(~ended)
            masks = envs.action_masks()
            _, _, ended, _, _ = envs.step((rng.random(masks.shape) * masks).argmax(axis=1))
    header("Dialogues at once", "Steps per CPU-second, agent and server together")
    row(envs.num_envs, f"{steps / clock.cpu:,.0f}")


PARTS = {
    part.__name__: part
    for part in (demanding, pydial, calibration, visitors, typed, learners, environment)
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", required=True, help="the folder of public data")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--dialogues", type=int, default=2000, help="for each figure")
    options = parser.parse_args()
    with running(options.data, TOWNS, worker="learners" in options.only) as server:
        for name in options.only:
            PARTS[name](server.client, options.dialogues)


if __name__ == "__main__":
    main()
