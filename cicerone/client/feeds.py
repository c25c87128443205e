"""The feeds that towns follow."""

from typing import Any

from pydantic_core import to_json

from cicerone.client.connection import Connection
from cicerone.client.towns import town_path
from cicerone.wire.feeds import Feed, FeedReport


class Feeds:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def follow(self, town: str, url: str, *, dry_run: bool = False, **more: Any) -> FeedReport:
        """Import from an address now, and then on a schedule. `more` are `NewFeed`'s fields."""
        body, query = to_json({"url": url, **more}), {"dry_run": dry_run}
        return self._connection.call(FeedReport, "PUT", town_path(town, "feed"), body, query, False)

    def get(self, town: str) -> Feed:
        return self._connection.call(Feed, "GET", town_path(town, "feed"))

    def fetch(self, town: str, *, accept: bool = False) -> FeedReport:
        """Fetch now; `feed.last` says how it went. `accept` imports a feed that has shrunk."""
        path = town_path(town, "feed", "fetch")
        return self._connection.call(FeedReport, "POST", path, None, {"accept": accept}, False)

    def stop(self, town: str) -> None:
        self._connection.send("DELETE", town_path(town, "feed"))
