import pytest

from tourist_db.narrowing import open_questions
from tourist_db.search import search
from tourist_db.town import Town
from tourist_db.venue import Venue

ROWS = [
    ({"name": "Nine Wells", "address": "7 Mill Street, Ashby, ZZ1 2AB"}, (52.0, 0.0)),
    ({"name": "Henry VIII", "address": "Unit 2, 14-16 Fen Road Brayford"}, (53.0, 1.0)),
    ({"name": "Bjørn & Æsa", "address": "Hauptstraße 3, 8001 Zürich"}, (47.4, 8.5)),
    ({"name": "Café Müller", "city": "Kyoto, Japan", "local name": "Kissa"}, (35.0, 135.8)),
    ({"name": "The 21 Club", "county": "Co. Kerry", "street": "5th Avenue"}, (52.1, -9.5)),
]
TOWN = Town("t", [Venue(n, row | {"type": "pub"}, at) for n, (row, at) in enumerate(ROWS)])


def found(terms=(), q=None):
    return [venue.id for venue in search(TOWN, terms, q, 0, 10)[1]]


@pytest.mark.parametrize(
    ("place", "ids"),
    [
        *[(place, [0]) for place in ("mill st", "Ashby")],
        *[(place, [1]) for place in ("Fen Rd", "brayford")],
        *[(place, [2]) for place in ("zurich", "Hauptstrasse")],
        *[(place, [3]) for place in ("Kyoto", "Japan")],
        *[(place, [4]) for place in ("County Kerry", "kerry", "Fifth Avenue")],
        *[(place, []) for place in ("unit", "ZZ1 2AB", "mill", "Lyon")],
    ],
)
def test_any_place_that_the_data_names_is_searched_by(place, ids):
    assert found([("place", place)]) == ids


@pytest.mark.parametrize(
    ("q", "ids"),
    [
        ("9 wells", [0]),
        ("henry the 8th", [1]),
        ("bjorn and aesa", [2]),
        ("cafe mul", [3]),
        ("mueller", [3]),
        ("kissa", [3]),
        ("twenty", []),
        ("21st", [4]),
    ],
)
def test_names_are_found_across_numerals_and_letters(q, ids):
    assert found(q=q) == ids


def test_a_country_has_no_compass_areas_and_no_centre():
    assert not any("area" in venue.facts for venue in TOWN.venues)
    assert TOWN.tell(TOWN.venues[0], "distance", None, {}) == []


def test_a_raw_column_is_never_asked_about():
    rows = [{"name": f"V{n}", "type": "monument", "rodzaj": "ab"[n % 2] * 4} for n in range(8)]
    town = Town("t", [Venue(n, row) for n, row in enumerate(rows)])
    assert town.having("rodzaj", "aaaa").bit_count() == 4
    assert open_questions(town, town.everything, {}) == []
