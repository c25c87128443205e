import pytest

from tourist_db.town import Town
from tourist_db.venue import Venue
from tourist_db.wants import Bound


def town_of(*rows):
    facts = [{"name": f"V{n}", "type": "hotel"} | row for n, row in enumerate(rows)]
    return Town("t", [Venue(n, row) for n, row in enumerate(facts)])


@pytest.mark.parametrize(
    ("slot", "fact", "number"),
    [
        ("price", "20000", 20000),
        ("price", "Rp 20.000", 20000),
        ("price", "1 200,50 €", 1200.5),
        ("price", "£12.50", 12.5),
        ("price", "between 31 and 50 euro", 31),
        ("price", "2 courses for £19", 19),
        ("price", "mains from 4 pounds 25 to 10 pounds 95", 4.25),
        ("price", ["double 75", "single 50"], 50),
        ("price", ["adult 12", "child 6", "infant free"], 12),
        ("price", "Gratuit", 0),
        ("price", "child free", None),
        ("price", "$$", None),
        ("price", "on request", None),
        ("rating", "4,5/5", 4.5),
        ("rating", "0", None),
        ("stars", "3.0", 3),
        ("stars", "★★★★", 4),
        ("capacity", "40-120 guests", 120),
    ],
)
def test_a_fact_is_read_as_a_number(slot, fact, number):
    town = town_of({slot: fact})
    assert town.number(town.venues[0], slot) == number


def test_an_unknown_price_meets_no_bound():
    town = town_of({"price": "80"}, {"price": "81"}, {}, {"single price": "40"})
    assert town.having("price", Bound(high=80)) == 0b1001
    assert town.having("price", Bound(low=0)) == 0b1011


@pytest.mark.parametrize(
    ("slot", "facts", "ranges"),
    [
        ("price", ["¥", "¥¥", "¥¥¥"], ["cheap", "moderate", "expensive"]),
        ("pricerange", ["1", "$$", "4"], ["cheap", "moderate", "expensive"]),
        ("price", ["0", "40", "80", "200"], ["free", "cheap", "moderate", "expensive"]),
        ("pricerange", ["€10-20", "€50-90", "upmarket"], ["cheap", "expensive", "upmarket"]),
        ("price", ["79", "80", "81"], ["moderate"] * 3),
        ("price", ["20000"], [None]),
    ],
)
def test_prices_give_the_price_range(slot, facts, ranges):
    town = town_of(*({slot: fact} for fact in facts))
    assert [venue.facts.get("pricerange") for venue in town.venues] == ranges


def test_what_is_cheap_depends_on_the_type():
    meals = [{"type": "restaurant", "price": price} for price in ("10", "20", "45")]
    town = town_of(*meals, {"price": "45"}, {"price": "100"}, {"price": "200"})
    assert [town.venues[n].first("pricerange") for n in (2, 3)] == ["expensive", "cheap"]
