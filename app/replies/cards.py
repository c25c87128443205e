"""Cards for the venues that a reply names: hours in words, the way there, and what is around."""

from collections.abc import Callable, Sequence

from cicerone.wire.cards import Card, Cards, Spot
from cicerone.wire.turns import Position
from tourist_db.geography import ME
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.vocabulary import DISTANCE, HOURS, OPEN

TellHours = Callable[[str], str]
"""From a venue's opening hours, as its data has them, to a sentence."""

NEIGHBOURS = 25
"""On the map, for each venue."""


def cards(town: Town, ids: Sequence[int], tell_hours: TellHours) -> Cards:
    """`town` is the view from where the visitor stands."""
    venues = [town.venue(venue_id) for venue_id in ids]
    neighbours = {
        index: town.venues[index]
        for venue in venues
        if venue and (at := venue.position)
        for index in _nearest(town, at)
    }
    return Cards(
        cards=[_card(town, venue, tell_hours) if venue else None for venue in venues],
        surroundings=[
            Spot(name=venue.name, position=_position(venue))
            for venue in neighbours.values()
            if venue.id not in ids
        ],
    )


def _nearest(town: Town, origin: tuple[float, float]) -> list[int]:
    around = town.map.around(origin)
    nearest: list[int] = around[town.map.metres(origin, around).argsort()[:NEIGHBOURS]].tolist()
    return nearest


def _card(town: Town, venue: Venue, tell_hours: TellHours) -> Card:
    is_open = town.tell(venue, OPEN, None, {})
    distance = town.tell(venue, DISTANCE, ME if town.here else None, {})
    return Card(
        name=venue.name,
        position=_position(venue),
        hours=" ".join(tell_hours(text) for text in venue.values(HOURS)) or None,
        open_now=is_open == ["yes"] if is_open else None,
        distance=distance[0] if distance else None,
    )


def _position(venue: Venue) -> Position | None:
    return Position(*venue.position) if venue.position else None
