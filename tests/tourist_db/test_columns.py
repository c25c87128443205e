import json
from datetime import datetime

import pytest
from opening_hours import OpeningHours

from cicerone.errors import Invalid
from tests.tourist_db.importing import contents, delimited, load
from tourist_db import exporting


def facts_of(columns, **options):
    """The first venue's facts, from a table that has these columns beside names."""
    count = len(next(iter(columns.values())))
    named = {"name": [f"Venue {n}" for n in range(count)]} | columns
    town, _ = load(delimited([named, *zip(*named.values(), strict=True)]), type="inn", **options)
    again, _ = load(b"".join(exporting.to_csv(town)))
    assert contents(again) == contents(town)
    return {
        slot: fact for slot, fact in town.venues[0].facts.items() if slot not in ("name", "type")
    }


@pytest.mark.parametrize(
    ("columns", "facts"),
    [
        ({"Ticket price (EUR)": ["12", "0"]}, {"price": "12 EUR"}),
        ({"Price (£)": ["8-15", "9"]}, {"price": "£8-15"}),
        ({"cost": ["20000", "5"], "Currency": ["IDR", "USD"]}, {"price": "20000 IDR"}),
        ({"price_eur": ["1.2E+03"], "Seats": ["1 200"]}, {"price": "1200 EUR", "capacity": "1200"}),
        ({"Price": ["¥¥¥", "¥"]}, {"price": "¥¥¥"}),
        ({"Price": ["cheap", "free"]}, {"pricerange": "cheap"}),
        ({"Price range": ["4", "1"]}, {"pricerange": "expensive"}),
        ({"Price range": ["£10-20", "£35"]}, {"price": "£10-20"}),
        ({"Adult price": ["9"], "price_child": ["4"]}, {"price": ["adult 9", "child 4"]}),
        ({"entrance fee": ["5 pounds"]}, {"entrance fee": "5 pounds", "price": "5 pounds"}),
        ({"Google rating": ["4,5", "3"]}, {"rating": "4.5"}),
        ({"stars": ["4.3", "3.9"]}, {"rating": "4.3"}),
        ({"stars": ["3.0", "4.0"]}, {"stars": "3"}),
        ({"Classement": ["4 étoiles", "2 étoiles"]}, {"stars": "4"}),
        ({"Award": ["2 Stars", "1 Star"]}, {"stars": "2"}),
        ({"Rating": ["***", "**"]}, {"stars": "3"}),
        ({"Seats": ["1", "1"]}, {"capacity": "1"}),
        ({"Featured": ["Y", "N"]}, {"highlight": "yes"}),
        ({"About": ["<p>Old&nbsp;<b>mill</b></p><style>p{}</style>"]}, {"description": "Old mill"}),
        ({"desc_fr": ["Moulin", "Pont"], "desc_en": ["Mill", ""]}, {"description": "Mill"}),
        ({"desc_fr": ["Moulin", "Pont"], "desc_en": ["", "Bridge"]}, {"description": "Moulin"}),
        ({"Location": ["Austin, Texas, USA"]},
         {"city": "Austin", "region": "Texas", "country": "USA"}),
        ({"Location": ["4 Elm St"]}, {"address": "4 Elm St"}),
        ({"nom_de_la_commune": ["Vichy"], "Pays": ["FR"]}, {"city": "Vichy", "country": "France"}),
        ({"Barrio": ["Sol"], "Distrito": ["Centro"]}, {"area": "Sol", "neighbourhood": "Centro"}),
        ({"ADRESS1": ["4 Elm St"], "Address 2": ["Upstairs"]}, {"address": "4 Elm St, Upstairs"}),
        ({"Street": ["Elm St"], "House no": ["4"]}, {"street": "Elm St", "address": "4 Elm St"}),
        ({"Street": ["4 Elm St"]}, {"address": "4 Elm St"}),
        ({"Hvor": ["4 Elm Street", "9 Oak Road"]}, {"address": "4 Elm Street"}),
        ({"telephone_du_lieu": ["01 02"]}, {"phone": "01 02"}),
        ({"Kiedy": ["Mon-Fri 9am-5pm", "daily 10:00-16:00"]}, {"opening hours": "Mon-Fri 9am-5pm"}),
        (
            {"Amenities": ["Car park, Free WiFi, Sauna, Telephone", "Sauna"]},
            {"parking": "yes", "internet": "yes", "sauna": "yes", "facilities": "Telephone"},
        ),
        (
            {"Facilities": ["A shop on the ground floor sells prints"]},
            {"facilities": "A shop on the ground floor sells prints"},
        ),
    ],
)  # fmt: skip
def test_a_column_fills_its_standard_slot(columns, facts):
    assert facts_of(columns) == facts


@pytest.mark.parametrize(
    "columns",
    [
        {"MON": ["closed"], "TUE": ["10:00 AM - 2:00 AM"], "WED": ["Closed"], "THU": ["ring"]},
        {"Monday open": ["closed"], "Monday close": [""], "tue_from": ["10:00:00"],
         "tue_to": ["02:00:00"], "hours_wed": ["closed"]},
    ],
)  # fmt: skip
def test_a_column_for_each_day_gives_the_hours_and_a_missing_day_is_unknown(columns):
    hours = OpeningHours(facts_of(columns)["opening hours"])
    moments = [(4, 12), (5, 9), (5, 12), (6, 1), (6, 12), (7, 12), (9, 12)]  # the 4th is a Monday
    states = [str(hours.state(datetime(2027, 1, day, hour))[0]) for day, hour in moments]
    assert states == ["closed", "closed", "open", "open", "closed", "unknown", "unknown"]


ROWS = [("Kiyo Hall", "museum", 35.0116, 135.7681), ("Pine Room", "cafe", 35.0211, 135.7554),
        ("Maple House", "museum", 34.9858, 135.7588)]  # fmt: skip


def test_names_types_and_coordinates_are_found_under_unknown_headings():
    town, _ = load(delimited([("intitule_du_lieu", "分類", "緯度", "経度"), *ROWS]))
    assert contents(town) == [({"name": n, "type": t}, (y, x)) for n, t, y, x in ROWS]


def test_what_is_unsure_is_asked():
    rows = [(name, kind, y, x - 100, f"01632 96000{len(name)}") for name, kind, y, x in ROWS]
    town, report = load(delimited([("name", "type", "πλάτος", "μήκος", "αριθμός"), *rows]))
    assert contents(town)[0] == ({"name": "Kiyo Hall", "type": "museum"}, None)
    questions = " ".join(column.question or "" for column in report.files[0].details)
    assert all(f'--map "{m}"' in questions for m in ("πλάτος=latitude", "αριθμός=phone"))
    with pytest.raises(Invalid, match="Is it 'Wie' or 'Wat'"):
        load(delimited([("Wie", "type", "Wat"), *((n, t, f"Jo {n}") for n, t, *_ in ROWS)]))


def test_a_file_with_no_header_does_not_lose_its_first_row():
    with pytest.raises(Invalid, match="Add a header row"):
        load(delimited([("Old Gate", "monument", 35.0001, 135.7001), *ROWS]))


def test_tags_and_codes_are_no_kinds_of_place():
    rows = [
        ("name", "Tags"),
        ("Mill House", "Covid Safety Charter,Cafe,Museums and Attraction,3.2.1"),
        ("Ross Castle", "Historic Houses and Castle,Walking,Gardens"),
        ("Ann's Walks", "Walking,Learning"),
    ]
    town, _ = load(delimited(rows))
    assert [v.facts["type"] for v in town.venues] == [
        ["museum", "cafe"],
        ["castle", "garden"],
        "place",
    ]
    assert "3.2.1" not in town.venues[0].facts["category"]
    assert load("name,type\nA,3.2.1\nB,3.2.2\n", type="shop")[0].venues[0].facts["type"] == "shop"


def test_deep_and_wide_nesting():
    records = [
        {
            "title": {"nl": f"Reiger {n}", "en": f"Heron {n}"},
            "type": [{"id": 3, "name": {"en": "pub"}}],
            "details": {"info": {"contact": {"main": {"public": {"phone": f"0{n}"}}}}},
            "where": {"type": "Point", "coordinates": [4.5, 52.1]},
            "extras": {f"k{n}_{k}": "x" for k in range(120)},
        }
        for n in range(20)
    ]
    for mapping in ({}, {"extras": "-"}):
        town, _ = load(json.dumps(records), map=mapping)
        assert contents(town)[2] == ({"name": "Heron 2", "type": "pub", "phone": "02"}, (52.1, 4.5))
