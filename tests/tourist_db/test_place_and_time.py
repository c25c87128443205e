from datetime import UTC, datetime

import httpx
import pytest

from tests.tourist_db.importing import load
from tourist_db import moments, wants
from tourist_db.clock import Clock
from tourist_db.plain_hours import to_osm

HARBOUR = """name,type,food,lat,lon,opening_hours
Greystone Castle,castle,,50.0,1.0,
The Marlow,hotel,,50.03,1.0,
Lotus,restaurant,thai,50.004,1.0,Mo-Sa 12:00-02:00
Orchid,restaurant,thai,50.002,1.0,Mo-Su 18:00-22:00
Bamboo,restaurant,thai,50.031,1.0,ring the bell
Olive,restaurant,greek,49.97,1.0,24/7
Saffron,restaurant,indian,50.0,1.05,closed
Open Arms,pub,,50.0,0.95,
Nowhere,pub,,,,
"""


@pytest.fixture(scope="module")
def town():
    return load(HARBOUR, timezone="Europe/London")[0].build()


def names(town, slot, want):
    return [venue.name for venue in town.best(town.having(slot, want), {slot: want}, 20)]


def test_areas_come_from_positions(town):
    areas = {venue.name: venue.facts.get("area") for venue in town.venues}
    places = ("Orchid", "Bamboo", "Olive", "Saffron", "Open Arms", "Nowhere")
    assert [areas[name] for name in places] == ["centre", "north", "south", "east", "west", None]


def test_near_is_nearest_first_and_an_unknown_is_neither(town):
    assert names(town, "near", "greystone castle") == ["Orchid", "Lotus"]
    assert "Nowhere" not in names(town, "near", wants.none_of(["greystone castle"]))


def test_open_and_closed_leave_out_the_unknown(town):
    assert names(town, "open", "2027-01-03") == ["Orchid", "Olive"]
    assert names(town, "open", wants.none_of(["2027-01-03"])) == ["Lotus", "Saffron"]
    assert names(town, "open", "2027-01-03 01:00") == ["Lotus", "Olive"]


def test_public_holidays_are_the_towns_own():
    text = "name,type,opening_hours\nA,pub,Mo-Su 10:00-20:00; PH off\n"
    german, british = (
        load(text, timezone=z)[0].build() for z in ("Europe/Berlin", "Europe/London")
    )
    assert (german.having("open", "2027-10-03"), british.having("open", "2027-10-03")) == (0, 1)


def test_now_is_the_towns_own_time():
    town, _ = load("name,type,lat,lon,hours\nA,pub,35.68,139.76,24/7\n")
    assert town.customs.timezone == "Asia/Tokyo"
    local = Clock("Asia/Tokyo").now()
    assert round((local.replace(tzinfo=UTC) - datetime.now(UTC)).total_seconds() / 3600) == 9
    assert moments.resolve("now", Clock(None)) is None


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("Mon-Fri 9am-5:30pm, Sat 10:00-14:00", "Mo-Fr 09:00-17:30, Sa 10:00-14:00"),
        ("daily 10am to 6pm, closed Mondays", "Mo-Su 10:00-18:00; Mo off"),
        ("lunes a sábado de 12 a 15 y de 20 a 00", "Mo-Sa 12:00-15:00,20:00-24:00"),
        ("always", "24/7"),
        ("9-5", None),
        ("closed on Mondays", None),
        ("daily 9am-5pm except in winter", None),
    ],
)
def test_hours_as_people_write_them(text, rules):
    assert to_osm(text) == rules


@pytest.fixture(scope="module")
def harbour(server, tmp_path_factory):
    path = tmp_path_factory.mktemp("harbour") / "harbour.csv"
    path.write_text(HARBOUR)
    server.client.towns.import_files("harbour", [path], timezone="Europe/London")


def talk(server, transcript, **fields):
    dialogue_id = None
    for line in transcript.strip().splitlines():
        text, _, expected = (part.strip() for part in line.partition("=>"))
        turn = {"town": "harbour", "text": text, "dialogue_id": dialogue_id, **fields}
        reply = server.operator.post("/v1/turns", json=turn).json()
        dialogue_id = reply["dialogue_id"]
        whole = expected.startswith("$")
        assert reply["text"] == expected[1:] if whole else expected in reply["text"], text
    return dialogue_id


@pytest.mark.parametrize(
    "transcript",
    [
        """a thai restaurant near the castle => about 200 metres from Greystone Castle
        how far is it? => Orchid is about 200 metres
        is it open on Sunday evening? => Orchid is open on Sunday evening
        is it open on monday at 9 am? => Orchid is closed on Monday at 9 am, until 6 pm.
        and on friday? => Orchid is open on Friday
        what are the opening hours? => Orchid is open every day from 6 pm to 10 pm.""",
        """I need a hotel => The Marlow
        a thai restaurant near my hotel => Bamboo
        is it open now? => don't know whether Bamboo is open now. Its hours are given as "ring
        how far is it from the castle? => about 3.4 kilometres from Greystone Castle""",
        """a thai restaurant near the castle => Orchid
        is it open on Sunday evening? => Orchid is open on Sunday evening
        and on friday? => $Orchid is open on Friday, from 6 pm to 10 pm.""",
        "a greek restaurant that is open now => It is open now",
        "is Saffron open? => closed now",
        "a thai restaurant in the centre that's open on Sunday => Orchid",
        "what is the address of the Open Arms? => address",
        "a restaurant near the airport => I don't know where The Airport is",
        "a restaurant near me => I don't know where you are",
    ],
)
def test_conversations(server, harbour, transcript):
    talk(server, transcript, policy="eager", at="2027-01-04T12:00")


def test_the_nearest_is_sought_anew_for_each_wish(server, harbour):
    transcript = """the nearest pub => Open Arms
        the nearest greek restaurant => Olive
        the nearest restaurant with any food => Lotus"""
    talk(server, transcript, position={"latitude": 50.005, "longitude": 1.0}, policy="eager")


def test_the_towns_own_name_rules_no_venue_out(server, tmp_path):
    file = tmp_path / "venues.csv"
    rows = ["Lotus,thai,", *(f"Inn {n},greek,{'Ely' if n % 2 else 'Soham'}" for n in range(8))]
    file.write_text("\n".join(["name,food,city", *rows, ""]))
    server.client.towns.import_files("ely", [file], type="restaurant")
    assert "Lotus" in server.client.say("Thai food in Ely", town="ely").text
    assert "in Soham" in server.client.say("Greek food in Soham", town="ely").text


def say(server, before, text=None, **fields):
    place = {"dialogue_id": before["dialogue_id"]} if before else {"policy": "eager"}
    reply = server.operator.post(
        "/v1/turns", json={"town": "harbour", "text": text} | place | fields
    )
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_now_moves_on_with_the_dialogue(server, harbour):
    reply = say(server, None, "a thai restaurant that is open now", at="2027-01-04T21:58")
    first = reply["venue"]["name"]
    reply = say(server, reply, "anything else?", at="2027-01-04T21:59")
    assert {first, reply["venue"]["name"]} == {"Lotus", "Orchid"}
    reply = say(server, reply, "anything else?", at="2027-01-04T23:06:00+01:00", include=["belief"])
    assert reply["belief"]["hypotheses"][0]["venues"] == ["Lotus"]
    assert reply["venue"]["name"] == "Lotus"


def test_me_moves_with_the_visitor(server, harbour):
    reply = say(
        server, None, "a thai restaurant near me", position={"latitude": 50.008, "longitude": 1}
    )
    assert "Lotus" in reply["text"] and "450 metres from you" in reply["text"]
    assert "450 metres from you" in say(server, reply, "how far is it?")["text"]
    reply = say(server, reply, "anything else?", position={"latitude": 50.035, "longitude": 1})
    assert "Bamboo" in reply["text"] and "450 metres from you" in reply["text"]


def test_at_takes_the_token_and_a_real_time(server, harbour):
    assert httpx.post(f"{server.url}/v1/turns", json={"at": "2027-01-04T12:00"}).status_code == 401
    for at in ("tomorrow", "", "0001-01-01T00:00+05:00"):
        refusal = server.operator.post("/v1/turns", json={"at": at})
        assert refusal.status_code == 422 and "ISO 8601" in refusal.json()["detail"]


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        (
            "is Orchid open on Tuesday at half past nine?",
            "closed on Tuesday at 9:30 am, until 6 pm",
        ),
        ("is Orchid open on Tuesday at 836pm?", "open on Tuesday at 8:36 pm, until 10 pm"),
        ("is Orchid open on Christmas Day?", "Saturday 25 December, from 6 pm to 10 pm. Those are"),
        ("is Lotus open tomorrow after lunch?", "open on Tuesday afternoon after lunch, from noon"),
        ("is Orchid open the day after tomorrow?", "open on Wednesday"),
        ("is Lotus open Saturday night at 1?", "open on Saturday night at 1 am, until 2 am"),
        ("is Lotus open this weekend?", "from noon to 2 am. It is closed on Sunday, until noon on"),
        (
            "is Lotus open on Monday or Friday?",
            "on Monday, from noon to 2 am. It is open on Friday",
        ),
    ],
)
def test_questions_about_other_days(server, harbour, words, reply):
    assert reply in say(server, None, words, at="2027-01-04T12:00")["text"]


def test_too_many_times_are_refused(server, harbour):
    times = [f"2027-02-{day}" for day in range(10, 19)]
    slu = [{"acts": [{"act": "inform", "slot": "open", "value": time}]} for time in times]
    for refusal in (
        server.operator.post("/v1/turns", json={"town": "harbour", "slu": slu}),
        server.operator.get("/v1/towns/harbour/venues", params={"open": times}),
    ):
        assert refusal.status_code == 422 and "at most 8 values" in refusal.text
