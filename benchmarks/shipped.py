"""Remake a policy that ships with Cicerone, in policy_store/shipped/.

    python -m benchmarks.shipped default --data FOLDER       # train it
    python -m benchmarks.shipped handcrafted --data FOLDER   # search for its thresholds

Both use the same population of visitors in the same towns. Without the folder of public data they
run on the demo town alone.
"""

import argparse
from functools import cache

import numpy as np

from benchmarks.harness import running
from benchmarks.rig.servers import ROOT
from cicerone import EvaluateJob, TrainJob
from cicerone.wire.policies import Provenance
from policy_store import file_format
from policy_store.policy import Policy
from policy_store.rules import OPEN_THRESHOLDS
from policy_store.spaces import OPEN
from simulator.jobs import evaluation
from simulator.jobs.running import Run

TOWNS = ("cambridge", "camrestaurants")
DEFAULT_SETTINGS = {
    "first_round": 2000,
    "growth": 0.6,
    "sweeps": 4,
    "epochs": 1.5,
    "batch": 1024,
    "gap": 0.4,
    "width": 96,
    "memory": 800_000,
    "exploration": 0.15,
}
SEARCH_DIALOGUES = 1200
CANDIDATES = (0.0, 0.35, 0.7, 1.01)
FOR_WORDS = ("ask_until_in_words", "confirm_typed")
FOR_ACTS = (
    "ask_until", "brief", "details", "full", "another_in_full", "restate", "volunteer",
    "volunteer_unasked",
)  # fmt: skip


def default(client, towns):
    job = TrainJob(
        town="demo",
        other_towns=towns,
        visitors="population",
        dialogues=80_000,
        settings=DEFAULT_SETTINGS,
        evaluation_dialogues=2000,
    )
    return client.policies.export(client.jobs.run(job).policy)


def handcrafted(client, towns, visitors="population"):
    """Coordinate search from the shipped thresholds. Every candidate meets the same visitors."""
    run = Run(client)
    crowd = run.crowd(EvaluateJob(town="demo", visitors=visitors), "open", towns)
    seeds = range(SEARCH_DIALOGUES)
    worded = {s for s in seeds if crowd.visitor(s).channel.settings.form in ("text", "asr")}

    def file_of(thresholds, **provenance):
        arrays = {name: np.array(value) for name, value in thresholds.items()}
        return file_format.write(
            Policy("open-rules", OPEN, arrays, Provenance(algorithm="rules", **provenance))
        )

    def scores(thresholds, seeds):
        return run.scores(crowd, client.policies.draft(file_of(thresholds)), seeds)

    @cache
    def reward(thresholds, in_words):
        met = [seed for seed in seeds if (seed in worded) == in_words]
        return sum(score[1] for score in scores(dict(thresholds), met)) / len(seeds) if met else 0

    def worth(thresholds, name):
        """Only the visitors whom a threshold bears on are asked: words cost the most."""
        forms = (True,) if name in FOR_WORDS else (False,) if name in FOR_ACTS else (True, False)
        return sum(reward(tuple(thresholds.items()), in_words) for in_words in forms)

    start = file_format.read(client.policies.export("handcrafted")).arrays
    best = {name: float(start[name]) for name in reversed(OPEN_THRESHOLDS)}
    for name in best:
        tried = {value: worth(best | {name: value}, name) for value in (best[name], *CANDIDATES)}
        best[name] = max(tried, key=tried.get)
        print(name, best[name], {value: round(r, 2) for value, r in tried.items()}, flush=True)
    fresh = scores(best, range(SEARCH_DIALOGUES, 2 * SEARCH_DIALOGUES))
    simulator = {"visitors": visitors, "towns": ["demo", *towns]}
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
