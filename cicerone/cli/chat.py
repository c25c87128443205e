"""`chat`."""

import re
import sys
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from cicerone.cli.common import Town, connect
from cicerone.errors import Invalid, RateLimited, Unavailable

if TYPE_CHECKING:
    from rich.console import Console

    from cicerone.wire.turns import Reply

commands = typer.Typer()

HINT = "/1, /2... choose a suggestion. /new starts again. /quit or Ctrl-D leaves."


@commands.command()
def chat(
    town: Town = None,
    belief: Annotated[
        bool, typer.Option("--belief", help="Show what the guide believes, and its action.")
    ] = False,
) -> None:
    """Talk to the guide in the terminal."""
    from rich.console import Console

    from cicerone.wire.turns import Turn

    client, interactive = connect(), sys.stdin.isatty()
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=not interactive)
    reply = client.say(town=town)
    if interactive:
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` editing and history)
        console.print(HINT, style="dim")
    _show(console, reply, interactive)
    while not reply.done and (words := _read(reply, interactive)) != "/quit":
        turn = Turn(text=words, dialogue_id=reply.dialogue_id, turn=reply.turn + 1)
        turn.include = ("belief", "why") if belief else ()
        try:
            reply = client.say(town=town) if words == "/new" else client.turn(turn)
        except (Invalid, RateLimited, Unavailable) as error:
            if not interactive:
                raise
            console.print(str(error), style="red")
        else:
            _show(console, reply, interactive)


def _read(reply: "Reply", interactive: bool) -> str:
    words = ""
    try:
        while not words:
            words = input("You: " if interactive else "").strip()
    except (EOFError, KeyboardInterrupt):
        print(end="\n" if interactive else "")
        return "/quit"
    if not interactive:
        print(f"You: {words}")
    return {f"/{n}": text for n, text in enumerate(reply.suggestions or (), 1)}.get(words, words)


def _show(console: "Console", reply: "Reply", interactive: bool) -> None:
    from rich.text import Text

    console.print(Text.assemble(("Guide: ", "bold cyan"), _printable(reply.text)))
    notes = []
    if reply.belief and reply.why:
        notes += [
            f"{slot}: " + ", ".join(f"{value} {chance:.0%}" for value, chance in chances.items())
            for slot, chances in reply.belief.slots.items()
        ]
        notes.append(f"action: {reply.why.action}")
    if interactive and reply.suggestions:
        notes.append("  ".join(f"/{n} {text}" for n, text in enumerate(reply.suggestions, 1)))
    for note in notes:
        console.print(f"       {_printable(note)}", style="dim")


def _printable(text: str) -> str:
    """A venue's name must not be able to send the terminal commands."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text)
