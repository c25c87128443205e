import random

import pytest

from tourist_db import bitsets
from tourist_db.meaning.passages import Texts
from tourist_db.meaning.wishes import Wish, settle, standing
from tourist_db.town import Town
from tourist_db.venue import Venue

FACTS = [
    {"name": "Denier", "description": "We have no gluten-free dishes. Dogs are not allowed."},
    {"name": "Boaster", "description": "Lots of gluten-free dishes, and a roof terrace."},
    {"name": "Listed", "gluten free": "yes", "dogs": "yes"},
    {"name": "Refuser", "gluten free": "no", "description": "Ask about gluten-free bread."},
    {"name": "Castle Galleries", "description": "Paintings beside the park."},
    {"name": "Ely Castle", "description": "Kayaking on the moat."},
]
GLUTEN_FREE, DOGS = Wish("gluten-free", concept="glutenfree"), Wish("dogs", concept="dogs")


@pytest.fixture(scope="module")
def town():
    town = Town("t", [Venue(n, {"type": "place"} | facts) for n, facts in enumerate(FACTS)])
    town.part(Texts).prepare().result()
    return town


def statuses(town, wish):
    return [standing(town, venue, wish).status for venue in town.venues]


def test_only_a_fact_meets_a_wish_about_safety(town):
    assert statuses(town, GLUTEN_FREE)[:4] == ["unmet", "unknown", "met", "unmet"]
    assert "gluten-free dishes" in standing(town, town.venues[1], GLUTEN_FREE).passage.text


def test_a_denial_is_no_evidence(town):
    assert statuses(town, DOGS)[:3] == ["unmet", "unknown", "met"]


def test_a_description_meets_a_wish_in_any_form_of_its_words(town):
    assert statuses(town, Wish("roof terraces"))[1] == "met"
    assert statuses(town, Wish("kayak"))[5] == "met"
    assert statuses(town, Wish("parking", concept="parking"))[4] == "unknown"


def test_likeness_ranks_and_settles_nothing(town):
    settled = settle(town, Wish("art", concept="topic"))
    assert (settled.met, settled.fit.argmax()) == (0, 4)


def test_a_name_says_what_a_place_is_only_by_its_head(town):
    assert bitsets.indices(settle(town, Wish("castle", concept="kind")).met).tolist() == [5]


def test_the_search_and_the_venue_agree():
    rng = random.Random(0)
    phrases = [
        "a terrace",
        "no terrace",
        "live music",
        "dogs are not allowed",
        "dogs welcome",
        "tea",
    ]
    venues = [
        Venue(
            n,
            {
                "name": f"v{n}",
                "type": "pub",
                "description": ". ".join(map(str.capitalize, rng.sample(phrases, 2))),
            },
        )
        for n in range(40)
    ]
    town = Town("t", venues)
    town.part(Texts).prepare().result()
    for wish in (Wish("terrace"), Wish("live music", wanted=False), DOGS):
        settled, own = settle(town, wish), statuses(town, wish)
        assert {own[n] for n in bitsets.indices(settled.met)} <= {"met"}
        assert {own[n] for n in bitsets.indices(settled.unmet)} == {"unmet"}
