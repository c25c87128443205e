from collections import Counter
from datetime import datetime

import numpy as np
import pytest

from tourist_db.town import Town
from tourist_db.venue import Venue

CENTRE, OUTSIDE = (52.2, 0.1), (52.33, 0.1)


def town_of(*rows):
    """A row may have a position, as `at`."""
    venues = [
        Venue(n, {"name": f"V{n}", "type": "cafe"} | row, row.get("at", CENTRE))
        for n, row in enumerate(rows)
    ]
    for venue in venues:
        venue.facts.pop("at", None)
    return Town("t", venues, timezone="Europe/London")


def order(town, goal=None, **options):
    return [venue.id for venue in town.best(town.everything, goal or {}, 9, **options)]


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ({"at": OUTSIDE}, {}),
        ({"rating": "4.1"}, {"rating": "4.8"}),
        ({"rating": "7/10"}, {"rating": "4.5/5"}),
        ({}, {"highlight": "yes"}),
        ({}, {"phone": "1", "address": "1 Quay", "website": "example.org"}),
        ({"type": "toilet", "highlight": "yes"}, {}),
        ({"type": ["stadium", "shop", "cafe"]}, {}),
    ],
)
def test_each_signal_counts(worse, better):
    town = town_of(worse, better, {})
    assert all(order(town, seed=seed).index(1) < order(town, seed=seed).index(0) for seed in (0, 1))


def test_nearness_is_to_the_visitor_where_known_and_what_is_shut_comes_last():
    town = town_of(
        {"opening hours": "09:00-12:00"}, {"opening hours": "09:00-18:00"}, {"at": OUTSIDE}
    )
    assert order(town.seen_from(OUTSIDE, None))[0] == 2
    assert order(town.seen_from(None, datetime(2027, 1, 4, 15)), for_now=True)[0] == 1
    assert order(town.seen_from(None, datetime(2027, 1, 4, 15)))[0] == 0


def test_an_order_outweighs_merit_and_fit_outweighs_both():
    town = town_of(
        {"price": "30", "rating": "4.3", "highlight": "yes"},
        {"price": "9", "rating": "3.0"},
        {"price": "50", "rating": "4.9", "at": OUTSIDE},
        {},
    )
    assert order(town, {"order": "cheapest"}) == [1, 0, 2, 3]
    assert order(town, {"order": "dearest"}) == [2, 0, 1, 3]
    assert order(town, {"order": "best"}) == [2, 0, 1, 3]
    fit = np.array([0.8, 0.1, 0.8, 0.1])
    assert order(town, {"order": "cheapest"}, fit=fit) == [0, 2, 1, 3]


def test_equals_take_turns_and_a_seed_repeats():
    town = town_of({}, {}, {}, {"at": OUTSIDE})
    assert Counter(order(town, seed=seed)[0] for seed in range(30)) == {0: 10, 1: 10, 2: 10}
    assert (
        order(town, seed=5) == order(town_of({}, {}, {}, {"at": OUTSIDE}), seed=5) == [2, 0, 1, 3]
    )
