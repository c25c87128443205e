"""A town that has followed edits must answer as one that was indexed afresh."""

import random
from functools import partial, reduce

from msgspec.structs import replace

from app.english.reading.name_index import NameIndex
from app.storage.database import Database
from cicerone.wire.towns import TownSettings
from tourist_db import editing, store
from tourist_db.demo import demo_venues
from tourist_db.meaning.passages import PassageIndex
from tourist_db.meaning.terms import terms
from tourist_db.record import TownRecord
from tourist_db.search import search
from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.wants import Bound, none_of

WANTS = [
    ("type", "bar"), ("type", "zoo"), ("food", "inca"), ("food", none_of(["thai"])),
    ("halal", "yes"), ("place", "odd lane"), ("place", none_of(["corn row"])),
    ("price", Bound(high=12)), ("rating", Bound(low=4.5)), ("near", "54.500,1.500"),
    ("open", "2027-01-09 23:30"), ("name", "the ninth wave"),
]  # fmt: skip
CHANGES = [
    {"name": "The Ninth Wave"}, {"type": "zoo"}, {"food": "inca"}, {"halal": "yes"},
    {"address": "1 Odd Lane"}, {"price": "£3"}, {"rating": "5/5"}, {"opening hours": "24/7"},
]  # fmt: skip


def answers(town):
    def ids(venues):
        return sorted(venue.id for venue in town.best(venues, {}, len(town.venues)))

    names = town.part(NameIndex)
    return (
        [ids(town.having(*want)) for want in WANTS],
        [
            venue.id
            for venue in town.best(town.everything, {"order": "best", "near": "54.5,1.5"}, 5)
        ],
        {kind: described.count for kind, described in town.ontology.types.items()},
        dict(town.ontology.coverage),
        town.places.spellings,
        [venue.id for venue in search(town, [], "9 wave", 0, 99)[1]],
        (names.keys, {key: set(of) for key, of in names.whole.items()}),
    )


def test_edits_give_what_a_fresh_index_gives_and_leave_the_old_town_alone():
    rng = random.Random(3)
    held = {venue.id: venue for venue in demo_venues()[:40]}
    first = town = Town("t", list(held.values()))
    before = answers(first)
    for step in range(60):
        venue = rng.choice(list(held.values()))
        if step % 3 == 0:
            del held[venue.id]
            town = town.revised(venue.id, None)
        else:
            moved = rng.choice([venue.position, None, (54.5, 1.501)])
            new_id = 1000 + step if step % 3 == 1 else venue.id
            facts = venue.facts | rng.choice(CHANGES)
            held[new_id] = replace(venue, id=new_id, facts=facts, position=moved)
            town = town.revised(new_id, held[new_id])
        if step % 6 == 5:
            assert answers(town) == answers(Town("t", [held[key] for key in sorted(held)]))
    assert answers(first) == before


def test_the_index_of_passages_follows_edits():
    def holders(index):
        found = (index.owners[index.holding(*terms(word))] for word in ("fire", "wave", "thai"))
        return [sorted(owners.tolist()) for owners in found]

    town = Town("t", demo_venues()[:40])
    index = PassageIndex(town.venues)
    for number, venue in enumerate(town.venues[:12]):
        changed = replace(venue, facts=venue.facts | {"description": "A fire. Waves."})
        town = town.revised(*[(venue.id, changed), (venue.id, None)][number % 2])
        index = reduce(PassageIndex.revised, town.edits, index)
    assert holders(index) == holders(PassageIndex(town.venues))
    assert len(holders(index)[1]) == 6


def test_a_server_catches_up_with_the_edits_of_another(database_url, tmp_path):
    database = Database(database_url or f"sqlite:///{tmp_path}/towns.db")
    database.prepare()
    venues = [Venue(n, {"name": f"Bar {n}", "type": "bar"}) for n in range(1, store.SMALL_TOWN + 9)]
    store.publish(database.run, TownRecord("big", venues, next_id=1000))
    held = database.run(partial(store.read, name="big")).build()
    for edit in (
        partial(editing.add_venue, fields={"name": "Gone", "type": "zoo"}),
        partial(editing.change_venue, venue_id=2, fields={"area": "north"}, wholly=False),
        partial(editing.delete_venue, venue_id=1000),
        partial(editing.delete_venue, venue_id=1),
    ):
        database.run(partial(edit, town=held))

    town = database.run(partial(store.catch_up, town=held))
    stored = database.run(partial(store.read, name="big"))
    assert town.revision == stored.revision
    assert sorted(town.venues, key=lambda venue: venue.id) == stored.venues
    assert town.venue(3) is held.venue(3)

    database.run(partial(editing.change_settings, town=town, settings=TownSettings(credit="Us")))
    assert database.run(partial(store.catch_up, town=town)) is None
    database.close()
