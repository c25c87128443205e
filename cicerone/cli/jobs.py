"""`train`, `evaluate` and `jobs`."""

import json
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from cicerone.cli import scores
from cicerone.cli.common import Town, connect, delegate, print_table, read_visitors
from cicerone.errors import Invalid
from cicerone.registry import LEARNERS, VISITORS

if TYPE_CHECKING:
    from cicerone.wire.jobs import Comparison, Job
    from cicerone.wire.policies import Metrics

commands = typer.Typer()

COLUMNS = ("policy", "tested on", "success (95% interval)", "reward", "turns")
GRID_OPTIONS = ("town", "visitors", "algorithm", "policy", "dialogues", "error_rate", "seed")
GRID_HELP = """Give --seed, --error-rate, --dialogues, --visitors, --town, --algorithm or --policy
several values, as in --seed 0,1,2, and every combination is run, spread over the workers."""

Dialogues = Annotated[str | None, typer.Option(metavar="N", help="How many to hold.")]
ErrorRate = Annotated[
    str | None,
    typer.Option(metavar="RATE", help="The chance that the top hypothesis is wrong, such as 0.15."),
]
Seed = Annotated[str, typer.Option(metavar="N", help="The same seed gives the same result.")]
Visitors = Annotated[
    str | None,
    typer.Option(help=f"{', '.join(VISITORS.own)}, a plug-in's, or a .json file."),
]
Form = Annotated[str | None, typer.Option(help="What visitors send: slu, top, text or asr.")]
AsJSON = Annotated[bool, typer.Option("--json", help="Print the finished job as JSON.")]
Wait = Annotated[bool, typer.Option(help="Without waiting, print just the job's id.")]


@commands.command(epilog=GRID_HELP)
def train(
    town: Town = None,
    algorithm: Annotated[
        str, typer.Option(help=f"{', '.join(LEARNERS.own)}, or a plug-in's.")
    ] = "neural-fq",
    dialogues: Dialogues = None,
    error_rate: ErrorRate = None,
    seed: Seed = "0",
    visitors: Visitors = None,
    form: Form = None,
    name: Annotated[str | None, typer.Option(help="The name to store the policy under.")] = None,
    promote: Annotated[bool, typer.Option(help="Serve it if it beats the serving policy.")] = False,
    from_log: Annotated[bool, typer.Option(help="Learn from real visitors' dialogues.")] = False,
    other_town: Annotated[list[str] | None, typer.Option(help="Train there too.")] = None,
    space: Annotated[str, typer.Option(help="open, tourist (masked) or form.")] = "open",
    setting: Annotated[
        list[str] | None, typer.Option("--set", help="A learner's setting, as NAME=JSON.")
    ] = None,
    evaluation_dialogues: Annotated[
        int | None, typer.Option(help="How many to test it on.")
    ] = None,
    wait: Wait = True,
    as_json: AsJSON = False,
) -> None:
    """Train a policy against simulated visitors, and store it."""
    request = {
        "kind": "train",
        "town": town,
        "algorithm": algorithm,
        "dialogues": dialogues,
        "error_rate": error_rate,
        "seed": seed,
        "visitors": read_visitors(visitors),
        "form": form,
        "name": name,
        "promote": promote,
        "source": "log" if from_log else None,
        "other_towns": other_town,
        "space": space,
        "settings": dict(map(_setting, setting or ())),
        "evaluation_dialogues": evaluation_dialogues,
    }
    _run(request, wait, as_json)


@commands.command(epilog=GRID_HELP)
def evaluate(
    policy: Annotated[str | None, typer.Option(help="The serving one if left out.")] = None,
    town: Town = None,
    dialogues: Dialogues = None,
    error_rate: ErrorRate = None,
    seed: Seed = "0",
    visitors: Visitors = None,
    form: Form = None,
    against: Annotated[str | None, typer.Option(help="A policy to compare it with.")] = None,
    csv: Annotated[Path | None, typer.Option(help="A new file for the figures.")] = None,
    failures: Annotated[
        Path | None, typer.Option(help="A new JSON Lines file for the dialogues that failed.")
    ] = None,
    wait: Wait = True,
    as_json: AsJSON = False,
) -> None:
    """Measure a policy's success, reward and turns on simulated visitors."""
    request = {
        "kind": "evaluate",
        "policy": policy,
        "town": town,
        "dialogues": dialogues,
        "error_rate": error_rate,
        "seed": seed,
        "visitors": read_visitors(visitors),
        "form": form,
        "against": against,
    }
    for path in filter(None, (csv, failures)):
        if not wait:
            raise Invalid("--csv and --failures need the result, so leave --no-wait out.")
        if path.exists() or not path.parent.is_dir() or csv == failures:
            raise Invalid(f"{path} exists, or its folder does not. Name a new file for each.")
    job = _run(request, wait, as_json)
    parts = job.parts or [job]
    if csv:
        scores.write_csv(csv, parts)
    if failures:
        requests = [part.request.model_dump(mode="json") for part in parts]
        sys.stdout.flush()  # this process is about to become another
        delegate("simulator.commands", "failures", output=failures, jobs=requests)


@commands.command()
def jobs(
    cancel: Annotated[str | None, typer.Option(help="Cancel the job of this id.")] = None,
) -> None:
    """List the latest jobs, or cancel one."""
    queue = connect().jobs
    print_table(
        ("id", "kind", "town", "status", "policy"),
        [
            (job.id, job.request.kind, job.request.town, job.status, job.policy or "")
            for job in ([queue.cancel(cancel)] if cancel else queue.all())
        ],
    )


def _setting(text: str) -> tuple[str, Any]:
    name, _, value = text.partition("=")
    try:
        return name, json.loads(value)
    except ValueError:
        return name, value


def _with_grid(options: dict[str, Any]) -> dict[str, Any]:
    request = {name: value for name, value in options.items() if value is not None}
    for name in GRID_OPTIONS:
        if isinstance(request.get(name), str) and "," in request[name]:
            values = [value.strip() for value in request.pop(name).split(",")]
            if name == "dialogues" and any(value.startswith("0") for value in values):
                raise Invalid("Commas part several sizes here. Write 10000, not 10,000.")
            request.setdefault("grid", {})[name] = values
    return request


def _run(request: dict[str, Any], wait: bool, as_json: bool) -> "Job":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from cicerone.wire.jobs import Job

    client = connect()
    body = json.dumps(_with_grid(request))
    job = client.connection.call(Job, "POST", "/v1/jobs", body.encode())
    if not wait:
        print(job.id)
        return job
    client.connection.retry_for = 60  # the job outlives a restart of the server
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Waiting for a worker", total=None)

        def show(job: Job) -> None:
            if job.status == "running":
                curve, done, total = job.progress.curve, job.progress.dialogues, job.progress.total
                label = f"Reward {curve[-1].reward:.1f}" if curve else "Talking"
                bar.update(task, description=label, completed=done, total=total or None)

        try:
            job = client.jobs.wait(job.id, show)
        except KeyboardInterrupt:
            raise SystemExit(
                f"The job goes on. To stop it: cicerone jobs --cancel {job.id}"
            ) from None
    if as_json:
        print(job.model_dump_json(indent=2))
    elif job.parts:
        _report_grid(job)
    else:
        _report(job)
    return job


def _report_grid(job: "Job") -> None:
    varied = (
        [name for name in job.request.grid.axes() if name != "policy"] if job.request.grid else []
    )
    rows = [
        (
            *(getattr(part.request, name) for name in varied),
            *_row(part.policy, part.metrics),
            *([_gain(part.comparison)] if part.comparison else []),
        )
        for part in job.parts
        if part.metrics
    ]
    gain = ["reward gain"] if job.parts[0].comparison else []
    print_table((*(name.replace("_", " ") for name in varied), *COLUMNS, *gain), rows)
    if job.request.grid and len(set(job.request.grid.seed)) > 1:
        scores.print_means_over_seeds(job.parts, [*job.request.grid.axes()])


def _gain(comparison: "Comparison") -> str:
    return "{:+.2f} ({:+.2f} to {:+.2f})".format(
        comparison.reward_gain, *comparison.reward_gain_interval
    )


def _report(job: "Job") -> None:
    rows = [_row(job.policy, job.metrics)] if job.metrics else []
    if comparison := job.comparison:
        rows.append(_row(comparison.against, comparison.metrics))
    print_table(COLUMNS, rows)
    if comparison:
        print(f"Reward gain: {_gain(comparison)}")
    if job.promoted:
        print(f"{job.policy} now serves {job.request.town}.")
    elif job.request.kind == "train" and job.request.space == "form":
        print("It fills a research task's form, and is no guide for visitors.")
    elif job.request.kind == "train":
        verdict = "It was not promoted. " if job.promoted is False else ""
        command = f"cicerone policies activate {job.policy} --town {job.request.town}"
        print(f"{verdict}To serve it: {command}")


def _row(policy: str | None, metrics: "Metrics") -> tuple[object, ...]:
    return (
        policy,
        metrics.dialogues,
        "{:.1%} ({:.1%} to {:.1%})".format(metrics.success, *metrics.success_interval),
        "{:.2f} ({:.2f} to {:.2f})".format(metrics.reward, *metrics.reward_interval),
        "{:.2f} ({:.2f} to {:.2f})".format(metrics.turns, *metrics.turns_interval),
    )
