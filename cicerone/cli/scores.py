"""The figures of finished jobs: as tables, as means over seeds, and as CSV."""

import csv
import math
import statistics
from collections import defaultdict
from pathlib import Path
from typing import TYPE_CHECKING

from cicerone.cli.common import print_table

if TYPE_CHECKING:
    from cicerone.wire.jobs import Job

SETTINGS = ("town", "visitors", "error_rate", "form", "seed")


def figures(job: "Job") -> dict[str, object]:
    """A job without a grid, as one row."""
    row: dict[str, object] = {"policy": job.policy}
    for name in SETTINGS:
        value = getattr(job.request, name)
        row[name] = value if isinstance(value, str | int | float | None) else "custom"
    measured = job.metrics.model_dump() if job.metrics else {}
    if comparison := job.comparison:
        measured |= comparison.model_dump(exclude={"metrics"})
    for name, value in measured.items():
        if name.endswith("_interval"):
            stem = name.removesuffix("_interval")
            row[f"{stem}_low"], row[f"{stem}_high"] = value
        else:
            row[name] = value
    return row


def write_csv(path: Path, jobs: list["Job"]) -> None:
    rows = [figures(job) for job in jobs]
    for row in rows:
        if not str(row["town"])[:1].isalnum():
            row["town"] = f"'{row['town']}"  # lest a spreadsheet take it for a formula
    with path.open("x", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)


def print_means_over_seeds(parts: list["Job"], varied: list[str]) -> None:
    """One row for each combination of the other options that vary."""
    groups: dict[tuple[object, ...], list[Job]] = defaultdict(list)
    others = [name for name in varied if name != "seed"]
    for part in parts:
        groups[tuple(getattr(part.request, name) for name in others)].append(part)
    rows = []
    for key, group in groups.items():
        metrics = [job.metrics for job in group if job.metrics]
        gains = [job.comparison.reward_gain for job in group if job.comparison]
        cells = [_mean([100 * m.success for m in metrics], ".1f")]
        cells += [_mean([m.reward for m in metrics]), _mean([m.turns for m in metrics])]
        rows.append((*key, *cells, *([_mean(gains)] if gains else [])))
    print(f"\nMeans over {len(parts) // len(groups)} seeds, with standard errors:")
    gain = ["reward gain"] if parts[0].comparison else []
    labels = [name.replace("_", " ") for name in others]
    print_table((*labels, "success, %", "reward", "turns", *gain), rows)


def _mean(sample: list[float], form: str = ".2f") -> str:
    error = statistics.stdev(sample) / math.sqrt(len(sample))
    return f"{statistics.fmean(sample):{form}} ± {error:{form}}"
