"""Remake a policy that ships with Cicerone, in policy_store/shipped/.

    python -m benchmarks.shipped default --data FOLDER       # train it
    python -m benchmarks.shipped handcrafted --data FOLDER   # search for its thresholds

Both use the same population of visitors in the same towns. Without the folder of public data they
run on the demo town alone.
"""

import argparse

import numpy as np

from benchmarks.harness import running
from benchmarks.rig.servers import ROOT
from cicerone import EvaluateJob, TrainJob
from cicerone.wire.policies import Provenance
from policy_store import file_format
from policy_store.policy import Policy
from policy_store.spaces import TOURIST
from simulator.jobs import evaluation
from simulator.jobs.running import Run

TOWNS = ("cambridge", "camrestaurants")
DEFAULT_SETTINGS = {
    "first_round": 2000,
    "growth": 1.0,
    "sweeps": 4,
    "batch": 1024,
    "exploration": 0.15,
}
SEARCH_DIALOGUES = 2500
SEARCH_STEPS = (0.25, 0.1)


def default(client, towns):
    job = TrainJob(
        town="demo",
        other_towns=towns,
        visitors="population",
        dialogues=100_000,
        settings=DEFAULT_SETTINGS,
        evaluation_dialogues=5000,
    )
    return client.policies.export(client.jobs.run(job).policy)


def handcrafted(client, towns):
    """Coordinate search from the shipped thresholds. Every candidate meets the same visitors."""
    run = Run(client)
    crowd = run.crowd(EvaluateJob(town="demo", visitors="population"), "tourist", towns)

    def file_of(thresholds, **provenance):
        arrays = {name: np.array(value) for name, value in thresholds.items()}
        return file_format.write(
            Policy("handcrafted", TOURIST, arrays, Provenance(algorithm="rules", **provenance))
        )

    def scores(thresholds, seeds=range(SEARCH_DIALOGUES)):
        return run.scores(crowd, client.policies.draft(file_of(thresholds)), seeds)

    start = file_format.read(client.policies.export("handcrafted")).arrays
    best = {name: float(value) for name, value in start.items()}
    highest = evaluation.measure(scores(best)).reward
    for step in SEARCH_STEPS:
        for name in list(best):
            for direction in (-step, step):
                before = best
                while (value := round(min(max(best[name] + direction, 0), 1.01), 2)) != best[name]:
                    reward = evaluation.measure(scores(best | {name: value})).reward
                    if reward <= highest:
                        break
                    best, highest = best | {name: value}, reward
                if best is not before:
                    break
            print(f"{name} {best[name]}: reward {highest:.3f}", flush=True)
    fresh = scores(best, range(SEARCH_DIALOGUES, 3 * SEARCH_DIALOGUES))
    simulator = {"visitors": "population", "towns": ["demo", *towns]}
    return file_of(best, learner=best, simulator=simulator, metrics=evaluation.measure(fresh))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("policy", choices=("default", "handcrafted"))
    parser.add_argument("--data", help="the folder of public data")
    options = parser.parse_args()
    towns = TOWNS if options.data else ()
    with running(options.data, towns) as server:
        file = {"default": default, "handcrafted": handcrafted}[options.policy](
            server.client, towns
        )
    (ROOT / "policy_store" / "shipped" / f"{options.policy}.json").write_bytes(file)
    print(file_format.read(file).provenance.metrics)


if __name__ == "__main__":
    main()
