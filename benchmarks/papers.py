"""Reproduce the figures of both papers, through HTTP, on the demo town.

python -m benchmarks.papers first     # Schatzmann et al. 2007, figure 2
python -m benchmarks.papers second    # Chandramohan et al. 2010, figures 1 and 2
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from benchmarks.harness import header, row, running
from cicerone import EvaluateJob, TrainJob
from cicerone.intervals import around_mean
from cicerone.wire.policies import Provenance
from policy_store import file_format
from policy_store.policy import Policy
from policy_store.spaces import FORM
from simulator.jobs import sessions
from simulator.jobs.experience import Experience
from simulator.jobs.running import Run
from simulator.learners import make_learner

SIZES = (1_000, 2_500, 5_000, 10_000, 25_000, 50_000)
TEST_DIALOGUES = 100
"""For each policy. The paper used 25."""
HAND_CODED = "fill-and-close"
LEARNERS = {
    "LSFQ": ("lsfq", {}),
    "sparse LSFQ, nu 0.7": ("sparse-lsfq", {"nu": 0.7}),
    "sparse LSFQ, nu 0.8": ("sparse-lsfq", {"nu": 0.8}),
    "LSPI": ("lspi", {}),
    "sparse LSPI, nu 0.7": ("sparse-lspi", {"nu": 0.7}),
    "sparse LSPI, nu 0.8": ("sparse-lspi", {"nu": 0.8}),
}


def first(client, options):
    job = TrainJob(
        algorithm="grid-mc", dialogues=60_000, error_rate=options.error_rate, seed=options.seed
    )
    done = client.jobs.run(job)
    curve = done.progress.curve
    size = curve[1].dialogues
    rewards = np.array([point.reward for point in curve]).reshape(-1, 1000 // size).mean(axis=1)
    header("Dialogues", "Reward over the last 1,000, while exploring")
    row(f"the first {size}, at random", f"{curve[0].reward:.2f}")
    for thousands in (1, 2, 5, 10, 25, 40, 60):
        row(f"{thousands},000", f"{rewards[thousands - 1]:.2f}")
    row(
        "the final policy, greedy", f"{done.metrics.reward:.2f}, {done.metrics.success:.1%} success"
    )

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.plot([0, *range(1000, 60_001, 1000)], [curve[0].reward, *rewards], label="grid-mc")
    axes.axhline(14, color="grey", linestyle="--", label="the paper's asymptote")
    axes.axvline(25_000, color="grey", linestyle=":", label="where the paper converges")
    axes.set(xlabel="Dialogues", ylabel="Mean reward over 1,000 dialogues")
    axes.legend(loc="lower right")
    figure.savefig(options.output / "first-paper.png", dpi=100)


def second(client, options):
    run = Run(client)
    crowd = run.crowd(EvaluateJob(error_rate=options.error_rate), "form")

    def gather(stream, dialogues, exploration, start=0):
        seeds = sessions.seeds_for(options.seed, stream, start, start + dialogues)
        return sessions.simulate(client, crowd, HAND_CODED, seeds, exploration)

    def reward(policy, corpus):
        seeds = sessions.seeds_for(options.seed, 100 + corpus, 0, TEST_DIALOGUES)
        return np.mean(run.scores(crowd, policy, seeds), axis=0)[1]

    header("Share of random actions", "Turns an episode", "Success", "All three slots filled")
    for share in (0.9, 0.6, 0.1):
        episodes = gather(99, 1000, share)
        figures = np.mean([(e.turns, e.success, e.rewards[-1] >= -225) for e in episodes], axis=0)
        row(share, f"{figures[0]:.1f}", f"{figures[1]:.0%}", f"{figures[2]:.0%}")

    rewards = np.zeros((len(LEARNERS), len(SIZES), options.corpora))
    sizes = np.zeros_like(rewards)
    for corpus in range(options.corpora):
        episodes = []
        while sum(episode.turns for episode in episodes) < SIZES[-1]:
            episodes += gather(corpus, 500, options.epsilon, start=len(episodes))
        samples = Experience.of(episodes)
        for line, (algorithm, settings) in enumerate(LEARNERS.values()):
            learner = make_learner(algorithm, "form", settings)
            for column, size in enumerate(SIZES):
                arrays = learner.fit(FORM, samples.first(size), None, None)
                policy = Policy("kernel", FORM, arrays, Provenance(algorithm=algorithm))
                draft = client.policies.draft(file_format.write(policy))
                rewards[line, column, corpus] = reward(draft, corpus)
                sizes[line, column, corpus] = np.count_nonzero(arrays["weights"])
    hand_coded = np.array([reward(HAND_CODED, corpus) for corpus in range(options.corpora)])

    header("Learner", *(f"{size:,}" for size in SIZES), "Most basis functions")
    for line, name in enumerate(LEARNERS):
        row(name, *map(_with_margin, rewards[line]), int(sizes[line].max()))
    row("hand-coded", _with_margin(hand_coded), *[""] * len(SIZES))
    _plot_second(rewards, hand_coded.mean(), options.output / "second-paper.png")


def _margin(sample):
    return around_mean(0, sample.std(), len(sample))[1]


def _with_margin(sample):
    return f"{sample.mean():.1f} ± {_margin(sample):.1f}"


def _plot_second(rewards, hand_coded, path):
    figure = Figure(figsize=(10, 3.8), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for line, name in enumerate(LEARNERS):
        margins = [_margin(sample) for sample in rewards[line]]
        panels[line // 3].errorbar(
            SIZES, rewards[line].mean(axis=1), margins, capsize=3, label=name
        )
    for axes, title in zip(panels, ("Figure 1: fitted Q", "Figure 2: LSPI"), strict=True):
        axes.axhline(hand_coded, color="grey", linestyle="--", label="hand-coded")
        axes.set(title=title, xlabel="Samples", xscale="log")
        axes.legend(loc="lower right")
    panels[0].set_ylabel("Discounted sum of rewards")
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paper", choices=("first", "second"))
    parser.add_argument("--output", type=Path, default=Path("docs/images"))
    parser.add_argument("--error-rate", type=float, default=0.3)
    parser.add_argument("--epsilon", type=float, default=0.9, help="the share of random actions")
    parser.add_argument("--corpora", type=int, default=8)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with running(worker=options.paper == "first") as server:
        {"first": first, "second": second}[options.paper](server.client, options)


if __name__ == "__main__":
    main()
