"""Commands for a town's feed."""

from typing import TYPE_CHECKING, Annotated

import typer

from cicerone.cli.common import connect
from cicerone.cli.towns import MAP_USAGE, SHEET_USAGE, pairs, print_report, say

if TYPE_CHECKING:
    from cicerone.wire.feeds import Feed, FeedReport

Town = Annotated[str, typer.Option()]

commands = typer.Typer()
feed = typer.Typer(help="Keep a town up to date from an address.")
commands.add_typer(feed, name="feed")


@feed.command()
def follow(
    url: str,
    town: Town,
    every_hours: Annotated[int, typer.Option(help="Between fetches.")] = 24,
    type: Annotated[str | None, typer.Option(help="The type of venues that have none.")] = None,
    map: Annotated[list[str] | None, typer.Option(metavar="COLUMN=SLOT")] = None,
    sheet: Annotated[list[str] | None, typer.Option(metavar="NAME=-")] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Delete the venues that the feed lacks.")
    ] = False,
    encoding: Annotated[str | None, typer.Option(help="If not Unicode or Latin-1.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and change nothing.")] = False,
) -> None:
    """Import from an address now, and then on a schedule."""
    result = connect().feeds.follow(
        town,
        url,
        dry_run=dry_run,
        every_hours=every_hours,
        type=type,
        map=pairs(map, MAP_USAGE),
        sheets=pairs(sheet, SHEET_USAGE),
        replace=replace,
        encoding=encoding,
    )
    _print(result)


@feed.command()
def fetch(
    town: Town,
    accept: Annotated[bool, typer.Option("--accept", help="Even if it has shrunk.")] = False,
) -> None:
    """Fetch now."""
    _print(connect().feeds.fetch(town, accept=accept))


@feed.command()
def show(town: Town) -> None:
    """How the last fetch went. The exit status is 1 if it failed or was held."""
    _print_feed(connect().feeds.get(town))


@feed.command()
def stop(town: Town) -> None:
    """Stop following. The town keeps its venues."""
    connect().feeds.stop(town)


def _print(result: "FeedReport") -> None:
    if result.report:
        print_report(result.report)
    if result.feed:
        _print_feed(result.feed)


def _print_feed(found: "Feed") -> None:
    time = "%Y-%m-%d %H:%M UTC"
    say(f"Following {found.settings.url} every {found.settings.every_hours} h.")
    say(f"Last fetch, {found.last.time:{time}}: {found.last.outcome}. {found.last.message}")
    say(f"Last up to date: {found.last_good:{time}}. Next fetch: {found.next:{time}}.")
    if found.last.outcome in ("failed", "held"):
        raise typer.Exit(1)
