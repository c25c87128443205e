"""A town's feed."""

from typing import Annotated

from fastapi import APIRouter, Body

from app.api.access import OPERATOR, Server
from app.api.towns_import import name_for_town
from cicerone.wire.feeds import Feed, FeedReport, NewFeed
from cicerone.wire.turns import Identifier
from tourist_db import feeds

router = APIRouter(tags=["towns"], prefix="/v1/towns/{town}/feed", dependencies=OPERATOR)


@router.put("")
async def follow_feed(
    town: Identifier, feed: Annotated[NewFeed, Body()], server: Server, dry_run: bool = False
) -> FeedReport:
    """Imports from the address now, making the town if need be, and then on its schedule.

    If this first fetch fails, nothing changes.
    """
    return await server.following.follow(name_for_town(town), feed, dry_run)


@router.get("")
def get_feed(town: Identifier, server: Server) -> Feed:
    name = server.catalog.town(town).name
    return server.database.run(lambda connection: feeds.read(connection, name)).feed


@router.post("/fetch")
async def fetch_feed(town: Identifier, server: Server, accept: bool = False) -> FeedReport:
    """Fetches now; `feed.last` says how it went. `accept` imports a feed that has shrunk."""
    return await server.following.fetch(server.catalog.town(town).name, again=True, accept=accept)


@router.delete("", status_code=204)
def stop_following(town: Identifier, server: Server) -> None:
    """The town keeps its venues."""
    name = server.catalog.town(town).name
    server.database.run(lambda connection: feeds.stop(connection, name))
