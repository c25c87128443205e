"""The typed HTTP client."""

from collections.abc import Sequence
from typing import Self

import httpx
from msgspec import Raw

from cicerone.client.connection import Connection
from cicerone.client.dialogues import Dialogues
from cicerone.client.events import Events
from cicerone.client.feeds import Feeds
from cicerone.client.jobs import Jobs
from cicerone.client.notes import Notes
from cicerone.client.policies import Policies
from cicerone.client.towns import Towns
from cicerone.errors import Invalid
from cicerone.records import decode, encode
from cicerone.runtime.settings import Settings
from cicerone.wire.turns import Problem, Reply, Turn


class Client:
    """Talks to one server. Every failure is a `CiceroneError`.

    `url` and `token` default to `CICERONE_URL` and `CICERONE_ADMIN_TOKEN`, or the token in a local
    server's data folder; pass `token=""` to be a plain visitor. While the server is away, requests
    that are safe to repeat are retried for `retry_for` seconds.

    >>> with Client() as client:
    ...     offer = client.say("a cheap Italian restaurant in the centre", town="demo")
    ...     answer = client.say("what's the phone number?", after=offer)
    >>> offer.venue["phone"] in answer.text
    True
    """

    def __init__(
        self,
        url: str | None = None,
        token: str | None = None,
        *,
        retry_for: float = 0,
        transport: httpx.BaseTransport | None = None,
    ) -> None:
        settings = Settings.read(url).for_local_server()
        token = settings.admin_token if token is None else token
        self.connection = Connection(settings.url, token, retry_for, transport)
        self.dialogues = Dialogues(self.connection)
        self.events = Events(self.connection)
        self.feeds = Feeds(self.connection)
        self.jobs = Jobs(self.connection)
        self.notes = Notes(self.connection)
        self.policies = Policies(self.connection)
        self.towns = Towns(self.connection)

    def say(
        self, text: str | None = None, after: Reply | None = None, town: str | None = None
    ) -> Reply:
        """Start a dialogue, or go on `after` its last reply."""
        if after is None:
            return self.turn(Turn(text=text, town=town))
        return self.turn(Turn(text=text, dialogue_id=after.dialogue_id, turn=after.turn + 1))

    def turn(self, turn: Turn) -> Reply:
        """Send one turn, with any of its fields."""
        return self.connection.call(Reply, "POST", "/v1/turns", turn, None, _repeatable(turn))

    def turns(self, turns: Sequence[Turn]) -> list[Reply | Problem]:
        """Many turns in one request. A turn that fails has a `Problem` in its place.

        >>> greeting, refusal = Client().turns([Turn(), Turn(town="atlantis")])
        >>> greeting.acts[0].act, refusal.status
        ('welcomemsg', 404)
        """
        response = self.connection.send(
            "POST", "/v1/turns", encode(list(turns)), None, all(map(_repeatable, turns))
        )
        return [_reply_or_problem(item) for item in decode(list[Raw], response.content)]

    def close(self) -> None:
        self.connection.http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _reply_or_problem(item: Raw) -> Reply | Problem:
    try:
        return decode(Reply, item)
    except Invalid:
        return decode(Problem, item)


def _repeatable(turn: Turn) -> bool:
    # Starting a dialogue twice only leaves an unused one behind.
    return turn.simulated or turn.turn is not None or turn.dialogue_id is None
