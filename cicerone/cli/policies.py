"""`policies ...`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cicerone.cli.common import Town, connect, print_table
from cicerone.errors import Invalid

if TYPE_CHECKING:
    from cicerone.wire.policies import Serving

commands = typer.Typer(
    help="List, activate, compare, roll back, export, upload and delete policies."
)

Policy = Annotated[str, typer.Argument(help="name@version; a bare name is its newest version.")]


@commands.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_policies()


@commands.command("list")
def list_policies() -> None:
    """Every stored version, its evaluation, and the towns that it serves."""
    client = connect()
    serving = [client.policies.serving(town.name) for town in client.towns.all()]
    rows = []
    for info in client.policies.all():
        metrics = info.provenance.metrics
        scores = (f"{metrics.success:.1%}", f"{metrics.reward:.2f}") if metrics else ("", "")
        towns = ", ".join(now.town for now in serving if info.policy in now.split)
        rows.append((info.policy, info.provenance.algorithm, info.space, *scores, towns))
    print_table(("policy", "algorithm", "space", "success", "reward", "serves"), rows)


@commands.command()
def show(policy: Policy) -> None:
    """A policy's settings, seed, learning curve and evaluation, as JSON."""
    print(connect().policies.get(policy).model_dump_json(indent=2))


@commands.command()
def activate(
    policies: Annotated[
        list[str], typer.Argument(help="A policy, or several with weights: default=9 mine@2=1.")
    ],
    town: Town = None,
) -> None:
    """Serve a policy to the town's new dialogues. Running ones finish on theirs."""
    try:
        split = {
            name: float(weight or 1) for name, _, weight in (p.partition("=") for p in policies)
        }
    except ValueError as error:
        raise Invalid(f"A weight must be a number, as in default=9 ({error}).") from error
    if not all(0 < weight <= 1e9 for weight in split.values()):
        raise Invalid("Every weight must be above 0.")
    client = connect()
    _announce(client.policies.activate(town or client.towns.default(), split))


@commands.command()
def rollback(town: Town = None) -> None:
    """Undo the town's last activation."""
    client = connect()
    _announce(client.policies.roll_back(town or client.towns.default()))


@commands.command()
def history(town: Town = None) -> None:
    """Who has served the town, and since when."""
    client = connect()
    entries = client.policies.history(town or client.towns.default())
    print_table(("since", "policy"), [(f"{e.since:%F %T %Z}", _shares(e)) for e in entries])


@commands.command()
def outcomes(town: Town = None) -> None:
    """How real visitors fared with each policy, with 95% intervals, for each activation."""
    client = connect()
    rows = [
        (
            f"{period.since:%F %T %Z}" if period.since else "the start",
            found.policy,
            found.dialogues,
            _percent(found.offered, found.offered_interval),
            found.rated,
            _percent(found.helped, found.helped_interval),
            "{:.1f} ({:.1f} to {:.1f})".format(found.turns, *found.turns_interval),
        )
        for period in client.policies.outcomes(town or client.towns.default())
        for found in period.outcomes
    ]
    print_table(("since", "policy", "dialogues", "got an offer", "rated", "helped", "turns"), rows)


@commands.command()
def delete(policy: Annotated[str, typer.Argument(help="name@version.")]) -> None:
    """Delete a version that nothing uses."""
    connect().policies.delete(policy)
    print(f"{policy} is deleted.")


@commands.command()
def export(policy: Policy, file: Path) -> None:
    """Write a policy to a new file."""
    content = connect().policies.export(policy)
    with file.open("xb") as output:
        output.write(content)


@commands.command()
def upload(
    file: Path,
    name: Annotated[str | None, typer.Option(help="[default: uploaded]")] = None,
) -> None:
    """Store a policy file as the next version of a name."""
    print(connect().policies.upload(file.read_bytes(), name).policy)


def _percent(share: float | None, interval: tuple[float, float] | None) -> str:
    return (
        "{:.0%} ({:.0%} to {:.0%})".format(share, *interval)
        if share is not None and interval
        else ""
    )


def _shares(serving: "Serving") -> str:
    if len(serving.split) == 1:
        return serving.policy
    return ", ".join(f"{policy} ({share:.0%})" for policy, share in serving.split.items())


def _announce(serving: "Serving") -> None:
    print(f"{serving.town} is served by {_shares(serving)}.")
