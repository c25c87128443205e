"""`chat`."""

from contextlib import suppress

import typer

from cicerone.cli.common import Town, connect

commands = typer.Typer()


@commands.command()
def chat(town: Town = None) -> None:
    """Talk to the guide in the terminal."""
    client = connect()
    reply = client.say(town=town)
    with suppress(EOFError):
        while True:
            print(f"Guide: {reply.text}")
            if reply.done:
                return
            reply = client.say(input("You: "), after=reply)
