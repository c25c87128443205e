"""Towns and their venues."""

from typing import Annotated

from fastapi import APIRouter, Query, Request

from app.api.access import OPERATOR, Server
from cicerone.acts import canonical
from cicerone.errors import Invalid
from cicerone.wire.towns import TownInfo, TownSnapshot, VenuePage
from cicerone.wire.turns import Identifier

router = APIRouter(tags=["towns"])


@router.get("/v1/towns")
def list_towns(server: Server) -> list[TownInfo]:
    return [
        TownInfo(
            name=town.name,
            venues=len(town.venues),
            types={name: kind.count for name, kind in town.ontology.types.items()},
            default=town.name == server.catalog.default_town,
        )
        for town in server.catalog.towns()
    ]


@router.get("/v1/towns/{town}/venues")
def search_venues(
    town: Identifier,
    request: Request,
    server: Server,
    limit: Annotated[int, Query(ge=0, le=1000)] = 50,
) -> VenuePage:
    """Any other parameter is a slot and its value: `?food=thai&area=north`."""
    found = server.catalog.town(town)
    wanted = {s: canonical(v) for s, v in request.query_params.items() if s != "limit"}
    for slot in wanted:
        if not found.can_search(slot):
            raise Invalid(
                f"{slot!r} can't be searched by. Use: {', '.join(found.ontology.values)}."
            )
    venues = found.matching(wanted.items())
    items = [venue.facts for venue in found.best(venues, wanted, limit)]
    return VenuePage(total=venues.bit_count(), items=items)


@router.get("/v1/towns/{town}/snapshot", dependencies=OPERATOR)
def snapshot(town: Identifier, server: Server) -> TownSnapshot:
    found = server.catalog.town(town)
    extra = {
        slot: [value for value, count in counts.items() if not count]
        for slot, counts in found.ontology.values.items()
    }
    venues = [venue.facts for venue in found.venues]
    return TownSnapshot(name=found.name, revision=found.revision, venues=venues, extra_values=extra)
