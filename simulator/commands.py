"""`python -m simulator.commands`: what `simulate`, `fit-visitors` and `--failures` run."""

import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

from cicerone.cli.common import print_table, run_launched
from cicerone.client import Client
from cicerone.corpus import read_corpus, write_corpus
from cicerone.errors import Invalid
from cicerone.records import encode
from cicerone.wire.dialogues import CorpusDialogue
from cicerone.wire.jobs import EvaluateJob
from simulator.corpora import fitting, recording
from simulator.corpora import statistics as corpus_statistics
from simulator.jobs import sessions
from simulator.jobs.failures import failures
from simulator.jobs.running import EVALUATION_STREAM, Run

RARE = 0.005


def _record(client: Client, job: EvaluateJob, exploration: float = 0.0) -> list[CorpusDialogue]:
    policy = client.policies.get(job.policy or "default")
    crowd = Run(client).crowd(job, policy.space)
    seeds = sessions.seeds_for(job.seed, EVALUATION_STREAM, 0, job.dialogues)
    return recording.record(client, crowd, policy.policy, seeds, exploration)


def simulate(output: str, job: dict[str, Any], exploration: float) -> None:
    corpus = _record(Client(), EvaluateJob.model_validate(job), exploration)
    write_corpus(Path(output), corpus)


def write_failures(output: str, jobs: list[dict[str, Any]]) -> None:
    client, causes = Client(), Counter[str]()
    with Path(output).open("xb") as file:
        for job in jobs:
            for failure in failures(client, EvaluateJob.model_validate(job)):
                file.write(encode(failure) + b"\n")
                causes[failure.cause] += 1
    counts = "".join(f"\n{count:6}  {cause}" for cause, count in causes.most_common())
    print(f"Wrote {causes.total()} failed dialogues to {output}.{counts}", file=sys.stderr)


def fit_visitors(corpus: str | None, town: str | None, output: str, check: str | None) -> None:
    client = Client()
    recorded = read_corpus(Path(corpus)) if corpus else client.dialogues.log(town)
    recorded = [dialogue for dialogue in recorded if dialogue.turns]
    if not any(corpus_statistics.meant(turn) for dialogue in recorded for turn in dialogue.turns):
        raise Invalid("No turn holds any acts to fit to. Give a corpus with `label` or `slu`.")
    visitors = fitting.fit(recorded)
    with Path(output).open("x") as file:
        file.write(json.dumps(visitors.model_dump(mode="json"), indent=2) + "\n")
    print(f"Fitted to {len(recorded)} dialogues. Use it with --visitors {output}")
    if check:
        real = corpus_statistics.summarise(read_corpus(Path(check)))
        job = EvaluateJob(town=town, visitors=visitors)
        simulated = corpus_statistics.summarise(_record(client, job))
        rows = [(name, real.get(name, 0), simulated.get(name, 0)) for name in real | simulated]
        shown = [(name, f"{a:.3f}", f"{b:.3f}") for name, a, b in rows if max(a, b) >= RARE]
        print_table(("", "real", "simulated"), shown)


if __name__ == "__main__":
    run_launched(
        {"simulate": simulate, "failures": write_failures, "fit-visitors": fit_visitors},
        sys.argv[1:],
    )
