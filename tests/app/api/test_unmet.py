"""What visitors wanted and did not get, and how it leaves the list."""

from types import SimpleNamespace

import pytest

from app.storage.shortfalls import Phrase, grouped
from cicerone import Turn
from cicerone.acts import Act, ScoredActs
from cicerone.wire.review import UnmetPhrase

VENUES = b"""name,type,food,area,phone
The Eel,restaurant,thai,north,
The Reed,restaurant,greek,south,0135 2
"""


@pytest.fixture
def visit(site, request):
    """Holds a dialogue in a town of the test's own. A turn is words, or acts as tuples."""
    town = request.node.originalname[-20:]
    site.operator.post(f"/v1/towns/{town}/import", files={"files": ("a.csv", VENUES)})

    def hold(*turns):
        dialogue_id = None
        for said in turns:
            acts = None if isinstance(said, str) else [ScoredActs([Act(*act) for act in said])]
            text = None if acts else said
            turn = Turn(town=town, dialogue_id=dialogue_id, text=text, slu=acts)
            dialogue_id = site.client.turn(turn).dialogue_id
        return site.operator.get(f"/v1/review/dialogues/{dialogue_id}").json()

    hold.town = town
    return hold


EEL, REED = [("inform", "name", "the eel")], [("inform", "name", "the reed")]
PHONE, GREEK_NORTH = (
    [("request", "phone")],
    [("inform", "food", "greek"), ("inform", "area", "north")],
)


def test_an_offer_alone_is_no_success(site, visit):
    endings = {
        "venue": [REED, PHONE, [("thankyou",), ("bye",)]],
        "unmet": [EEL, PHONE, REED, PHONE],
        "no-venue": [[("hello",)]],
    }
    for ending, turns in endings.items():
        assert visit(*turns)["summary"]["ending"] == ending
    assert visit(GREEK_NORTH, [("affirm",)])["summary"]["ending"] == "unmet"
    assert site.client.dialogues.statistics(visit.town).inferred_success == 0.25
    assert visit(REED, [("reqalts", "order", "cheaper")])["summary"]["ending"] == "unmet"
    assert visit([("request", "language", "fr")], REED)["summary"]["ending"] == "venue"
    requests = site.operator.get("/v1/review/requests", params={"town": visit.town}).json()
    assert {"slot": "phone", "value": None, "dialogues": 2} in requests


def test_mended_and_dismissed_wants_leave_the_list(site, visit):
    def listed():
        return {(want.kind, want.words): want for want in site.client.dialogues.unmet(visit.town)}

    [shortfall] = visit(EEL, PHONE)["turns"][1]["shortfalls"]
    assert (shortfall["kind"], shortfall["venue"]) == ("fact", "The Eel")
    visit(EEL, PHONE, PHONE)
    visit(GREEK_NORTH)
    visit([("request", "out-of-scope", "taxi")])
    fact, no_match = ("fact", "phone"), ("no-match", "area: north, food: greek")
    assert listed().keys() == {fact, no_match, ("declined", "taxi")}
    assert listed()[fact].dialogues == 2

    town = f"/v1/towns/{visit.town}"
    site.operator.patch(f"{town}/venues/{shortfall['venue_id']}", json={"phone": "0135 1"})
    site.operator.post(
        f"{town}/venues",
        json={"name": "Ouzo", "type": "restaurant", "food": "greek", "area": "north"},
    )
    assert listed().keys() == {("declined", "taxi")}
    dismissal = {"kind": "declined", "words": ["taxi"]}
    site.operator.post("/v1/review/unmet/dismiss", params={"town": visit.town}, json=dismissal)
    assert listed() == {}
    assert site.client.dialogues.statistics(visit.town).endings["unmet"] == 3


def test_a_written_answer_mends_a_question_and_a_wish(site, visit):
    visit(REED, "can we leave our bags with them?")
    visit("a Thai restaurant in the north with a roof terrace")
    wants = site.client.dialogues.unmet(visit.town)
    assert sorted(want.kind for want in wants) == ["question", "wish"]
    notes = [
        {"venue": "The Reed", "question": "Can we leave our bags?", "text": "Yes, at the bar."},
        {
            "venue": "The Eel",
            "question": "Is there a roof terrace?",
            "text": "Yes, we have a roof terrace.",
        },
    ]
    site.operator.post(f"/v1/towns/{visit.town}/notes", json=notes).raise_for_status()
    assert site.client.dialogues.unmet(visit.town) == []


def test_the_period_filters_the_list_and_the_export(site, sql, visit):
    old = visit(REED)["summary"]["dialogue_id"]
    visit(REED)
    sql("DELETE FROM turns WHERE dialogue_id = :id", id=old)
    sql("UPDATE dialogues SET id = '0100' || id WHERE id = :id", id=old)  # begun in 2004
    for days, count in ((7, 1), (36_500, 2)):
        query = {"town": visit.town, "days": days}
        assert len(site.operator.get("/v1/log", params=query).text.splitlines()) == count
        assert len(site.operator.get("/v1/review/dialogues", params=query).json()["items"]) == count


def test_wordings_of_one_want_are_grouped_and_other_wants_are_not():
    wants = [
        ["can I bring my dog?", "are dogs allowed", "do they allow dogs inside?"],
        ["can we leave our luggage?", "can I store my luggage there"],
        ["is there a lift?"],
        ["do they take credit cards?", "can I pay by credit card"],
    ]
    phrases = [
        Phrase(
            UnmetPhrase(
                kind="question", words=words, said=words, dialogues=1, dialogue_id=words, turn=1
            ),
            [SimpleNamespace(dialogue_id=words)],
        )
        for want in wants
        for words in want
    ]
    assert sorted([p.words for p in want.phrases] for want in grouped(phrases)) == sorted(wants)
