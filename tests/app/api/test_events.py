"""Events and closures, from the office to the visitor."""

import httpx
import pytest

from cicerone import Act, ScoredActs, Turn
from cicerone.errors import Invalid, NotFound
from cicerone.wire.events import Event

VENUES = """name,type,lat,lon,opening hours,phone
Corn Hall,theatre,52.4000,0.26,,01632 960001
The Eel,pub,52.4300,0.26,Mo-Su 12:00-23:00,01632 960002
Early Bird,restaurant,52.4005,0.26,Mo-Su 07:00-15:00,
Curtain Up,restaurant,52.4030,0.26,Mo-Su 17:00-23:00,
Far Table,restaurant,52.4310,0.26,Mo-Su 09:00-23:00,
"""
EVENTS = [
    {"ref": "quartet", "title": "Brahms and Schumann", "start": "2027-01-09T19:30", "price": "£12",
     "venue": "corn hall", "description": "The county string quartet returns."},
    {"ref": "quiz", "title": "Pub Quiz", "start": "2026-06-02T20:00", "repeats": "FREQ=WEEKLY",
     "exceptions": ["2027-01-12"], "place": "The Eel, 4 Quay Lane",
     "description": "Teams of up to six. There is a music round."},
    {"ref": "story", "title": "Story Time", "start": "2027-01-09T10:00Z",
     "end": "2027-01-09T11:00Z", "place": "Fen Green", "latitude": 52.432, "longitude": 0.26,
     "price": "free", "description": "Picture books and rhymes for under-fives."},
    {"ref": "ghosts", "title": "Ghost Walk", "start": "2027-01-10T18:00",
     "description": "A guided tour of haunted lanes. Not suitable for children."},
    {"ref": "off", "title": "Jazz Night", "start": "2027-01-09T18:00", "cancelled": True},
    {"ref": "over", "title": "Folk Concert", "start": "2027-01-03T18:00"},
]  # fmt: skip
MONDAY = "2027-01-04T12:00"


def make_town(server, folder, name):
    (folder / "venues.csv").write_text(VENUES)
    server.client.towns.import_files(name, [folder / "venues.csv"], timezone="Europe/London")
    return server.client.events.add(name, [Event(**event) for event in EVENTS])


@pytest.fixture(scope="module")
def fen(server, tmp_path_factory):
    assert make_town(server, tmp_path_factory.mktemp("fen"), "fen").added == len(EVENTS)


class Visit:
    def __init__(self, server, town="fen", at=MONDAY):
        self._client, self._fields = server.client, {"town": town, "at": at, "policy": "eager"}

    def __call__(self, *acts, text=None):
        slu = [ScoredActs([Act(*act) for act in acts])] if acts else None
        reply = self._client.turn(Turn(slu=slu, text=text, **self._fields))
        self._fields = {"dialogue_id": reply.dialogue_id, "at": self._fields["at"]}
        self.offered = [a.value for a in reply.acts if (a.act, a.slot) == ("inform", "events")]
        self.fits = not any(act.act == "canthelp" for act in reply.acts)
        self.reply = reply
        return reply.text

    def whats_on(self, subject=None, when=None):
        return self(("request", "events", subject), *[("inform", "open", when)] * bool(when))


@pytest.mark.parametrize(
    ("subject", "when", "at", "titles"),
    [
        (None, "weekend", MONDAY, ["Story Time", "Brahms and Schumann", "Ghost Walk"]),
        ("live music", None, MONDAY, ["Brahms and Schumann"]),
        ("something for children", "weekend", MONDAY, ["Story Time"]),
        ("free", "saturday", MONDAY, ["Story Time"]),
        ("brahms", None, MONDAY, ["Brahms and Schumann"]),
        (None, "tonight", "2027-01-05T19:00", ["Pub Quiz"]),
        (None, "today", "2027-01-09T10:30", ["Story Time", "Brahms and Schumann"]),
        (None, "today", "2027-01-09T12:00+01:00", ["Brahms and Schumann"]),
    ],
)
def test_what_fits_is_offered(server, fen, subject, when, at, titles):
    visit = Visit(server, at=at)
    visit.whats_on(subject, when)
    assert (visit.fits, visit.offered) == (True, titles)


@pytest.mark.parametrize(
    ("subject", "when", "at", "words"),
    [
        (
            "jazz",
            "weekend",
            MONDAY,
            'nothing for "jazz" on Saturday or Sunday. Other things are on',
        ),
        ("live music", "tuesday", MONDAY, "on Tuesday. Here is the next. Brahms"),
        (None, "tonight", "2027-01-12T12:00", "next. Pub Quiz is at The Eel on Tuesday 19 January"),
        (None, "tonight", "2027-01-05T20:30", "I know of nothing on Tuesday night."),
    ],
)
def test_what_does_not_fit_is_told_as_such(server, fen, subject, when, at, words):
    visit = Visit(server, at=at)
    assert words in visit.whats_on(subject, when)
    assert not visit.fits and {"Jazz Night", "Folk Concert"}.isdisjoint(visit.offered)


def test_an_event_leads_on_to_dinner_near_it(server, fen):
    visit = Visit(server)
    visit(("inform", "type", "pub"))
    assert "at Corn Hall on Saturday at 7:30 pm" in visit.whats_on("live music", "weekend")
    assert visit(("request", "price")) == "The price for Brahms and Schumann is £12."
    assert "01632 960001" in visit(("request", "phone"))
    text = visit(text="a restaurant near the concert that is open before it starts")
    assert "Curtain Up" in text and "from Corn Hall" in text and "Saturday at 6:30 pm" in text


def test_an_event_at_no_venue_leads_on_too(server, fen):
    visit = Visit(server)
    visit(("inform", "name", "corn hall"))
    assert "Story Time is at Fen Green" in visit.whats_on("children")
    assert visit.reply.venue is None
    text = visit(text="a restaurant near it")
    assert "Far Table" in text and "from Fen Green" in text


def test_more_events_and_other_days(server, fen):
    visit = Visit(server)
    assert "There is more" in visit.whats_on()
    visit(("reqalts",))
    assert visit.offered == ["Ghost Walk"]
    assert visit(("reqalts",)) == "I know of nothing else coming up."
    visit(("inform", "open", "tuesday"))
    assert visit.offered == ["Pub Quiz"]
    assert "Pub Quiz is at The Eel" in visit(("repeat",))
    visit(("request", "events"), ("inform", "name", "corn hall"))
    assert visit.offered == ["Brahms and Schumann"]


def test_a_kind_of_event_need_not_be_asked_for_as_one(server, fen):
    visit = Visit(server)
    visit(("inform", "wish", "for children"), ("inform", "open", "saturday"))
    assert visit.offered == ["Story Time"]
    visit(("request", "question", "any concerts?"))
    assert visit.offered == ["Brahms and Schumann"]
    visit(
        ("inform", "wish", "for children"), ("inform", "open", "sunday"), ("inform", "type", "pub")
    )
    assert visit.offered == []


def test_events_follow_their_venue_and_go_with_their_town(site, pair, tmp_path):
    client, other = site.client, pair[1].client
    assert "Fen Green" not in str(make_town(site, tmp_path, "marsh").notes)
    [eel] = client.towns.venues("marsh", q="eel").items
    client.towns.change_venue("marsh", eel["id"], {"name": "The Pike"})
    assert [showing.event.venue for showing in client.events.whats_on("marsh", about="quiz")] == [
        "The Pike"
    ]
    (tmp_path / "all.ics").write_bytes(client.events.export("marsh", "ics"))
    client.events.delete("marsh", "story")
    report = client.events.import_file("marsh", tmp_path / "all.ics")
    assert (report.added, report.removed, report.skipped) == (1, 0, [])
    client.towns.delete_venue("marsh", eel["id"])
    assert client.events.whats_on("marsh", about="quiz") == []
    assert client.events.all("marsh").total == len(EVENTS)
    with pytest.raises(NotFound, match="no event 'gone'"):
        other.events.delete("marsh", "quiz", "gone")
    client.towns.delete("marsh")
    client.towns.import_files("marsh", [tmp_path / "venues.csv"])
    assert client.events.all("marsh").total == 0


def test_faulty_events_are_reported_and_the_rest_go_in(server, tmp_path):
    (tmp_path / "venues.csv").write_text("name,type\nThe Eel,pub\n")
    server.client.towns.import_files("nowhen", [tmp_path / "venues.csv"])
    events = [Event(title="Quiz", start=start, venue="Eels") for start in ("2099-01-01", "soon")]
    with pytest.raises(Invalid, match="no time zone"):
        server.client.events.add("nowhen", events)
    server.operator.patch("/v1/towns/nowhen", json={"timezone": "Asia/Tokyo"})
    report = server.client.events.add("nowhen", events)
    assert (report.added, report.skipped[0].row) == (1, 2) and "Eels" in report.notes[0]
    assert httpx.post(f"{server.url}/v1/towns/nowhen/events", json=[]).status_code == 401
    (tmp_path / "events.csv").write_text("Event,Date,Where\nFair,02/03/2099,the eel\n")
    options = ("--town", "nowhen", "--dates", "dmy", "--replace")
    printed = server.command("events", "import", tmp_path / "events.csv", *options).stdout
    assert "1 added, 0 updated, 0 unchanged, 1 removed" in printed
    [fair] = server.client.events.whats_on("nowhen")
    assert (fair.start, fair.event.venue) == ("2099-03-02", "The Eel")


def test_the_demo_town_always_has_something_on(server):
    visit = Visit(server, "demo", "2031-06-04T09:00")
    for subject in (None, "live music", "something for children"):
        visit.whats_on(subject, "weekend")
        assert visit.fits and visit.reply.venue


def test_a_notice_overrides_the_hours_and_is_told(server, tmp_path):
    make_town(server, tmp_path, "shut")
    dates = {"kind": "notice", "starts": "2027-01-04", "ends": "2027-01-31"}
    notices = [
        {"ref": "works", "venue": "Early Bird", "text": "Closed for refurbishment.", **dates},
        {"ref": "winter", "venue": "Far Table", "text": "Winter hours.", "hours": "18:00-21:00",
         **dates},
        {"ref": "lift", "venue": "The Eel", "text": "No lift.", "hours": "usual", **dates},
        {"ref": "roof", "venue": "Corn Hall", "text": "Roof repairs.", **dates,
         "starts": "2027-01-25"},
    ]  # fmt: skip
    assert server.operator.post("/v1/towns/shut/notes", json=notices).json()["added"] == 4

    def ask(name, when, at=MONDAY):
        return Visit(server, "shut", at)(("inform", "name", name), ("request", "open", when))

    assert "closed now" in ask("early bird", "now") and "refurbishment" in ask("early bird", "now")
    assert "refurbishment" not in ask("early bird", "now", at="2027-02-01T12:00")
    assert "open now" in ask("early bird", "now", at="2027-02-01T12:00")
    assert "closed now, until 6 pm" in ask("far table", "now")
    assert "open now" in ask("the eel", "now") and "No lift" in ask("the eel", "now")
    assert "closed on Monday 25" in ask("corn hall", "01-25") and "Roof" in ask(
        "corn hall", "01-25"
    )
    assert "Roof" not in ask("corn hall", "now")
    found = server.client.towns.venues("shut", type="restaurant", open="2027-01-20 19:00").items
    assert {venue["name"] for venue in found} == {"Curtain Up", "Far Table"}
    assert not server.client.towns.venues("shut", type="restaurant", open="2027-01-20 13:00").total

    visit = Visit(server, "shut")
    assert "Curtain Up" in visit(("inform", "type", "restaurant"), ("inform", "near", "corn hall"))
    assert "refurbishment" in visit(("reqalts",))
    assert [source.ref for source in visit.reply.sources] == ["works"]
