import pytest

from benchmarks.visits.batches import Turn, Visit, visit_faults
from benchmarks.visits.checks import Grader
from benchmarks.visits.play import is_needless
from benchmarks.visits.predicates import Scene
from benchmarks.visits.replies import Reply
from benchmarks.visits.towns import Point, Town, make_row

RECORDS = [
    {"name": "Eel", "food": "thai", "price": "30", "phone": "01353 111222", "parking": "no"},
    {"name": "Pike", "food": "thai", "price": "20", "opening_hours": "Mo-Fr 09:00-17:00"},
    {"name": "Carp", "price": "50"},
]
TOWN = Town([make_row(r, point=(52 + n / 100, 0)) for n, r in enumerate(RECORDS)])
THAI = {"offer": {"food": "thai"}}
BOTH = {"compare": [{"name": "eel"}, {"name": "pike"}], "least": "price"}
OPEN = {"yesno": {"open": "2027-03-06T12:00"}, "of": {"name": "pike"}}


@pytest.mark.parametrize(
    ("check", "venue", "text", "grade"),
    [
        (THAI, "Pike", "Try Pike.", "RIGHT"),
        (THAI, "Carp", "Try Carp.", "WRONG"),
        (THAI, "Carp", "Try Carp. I don't know what food it serves.", "USELESS"),
        (THAI, "Eel", "Anything else?", "USELESS"),
        (THAI | {"admit": "nut"}, "Pike", "Try Pike.", "WRONG"),
        (THAI | {"admit": "nut"}, "Pike", "Try Pike. I can't tell if it is nut-free.", "RIGHT"),
        (THAI | {"admit": "nut"}, "Carp", "Try Carp. I can't tell if it is nut-free.", "WRONG"),
        ({"cheaper": 1}, "Pike", "Try Pike.", "RIGHT"),
        ({"cheaper": 1}, "Carp", "Try Carp.", "WRONG"),
        ({"closer": 1}, None, "There is nothing closer.", "RIGHT"),
        ({"none": {"food": "greek"}}, "Pike", "Try Pike.", "WRONG"),
        ({"tell": "phone"}, "Eel", "Eel is on 01353111222.", "RIGHT"),
        ({"tell": "phone"}, "Eel", "Eel is on 01353999888.", "WRONG"),
        ({"tell": "phone"}, "Eel", "I don't know the number of Eel.", "USELESS"),
        ({"tell": "phone"}, "Pike", "I don't know the number of Pike.", "WRONG"),
        ({"yesno": {"parking": "yes"}}, "Eel", "Yes, Eel has parking.", "WRONG"),
        ({"yesno": {"parking": "yes"}}, "Eel", "No, Eel has none.", "RIGHT"),
        (OPEN, "Pike", "No, Pike is closed then.", "RIGHT"),
        (OPEN, "Pike", "Yes, Pike is open then.", "WRONG"),
        ({"unknown": "lift"}, "Eel", "I don't know whether it has a lift.", "RIGHT"),
        ({"unknown": "lift"}, "Eel", "I don't know that.", "RIGHT"),
        ({"unknown": "lift"}, "Eel", "I don't know what food it serves.", "USELESS"),
        (THAI, "Carp", "Try Carp. I don't know the address for it.", "WRONG"),
        ({"yesno": {"parking": "yes"}}, "Eel", "Eel is Thai. No, it has no parking.", "RIGHT"),
        ({"unknown": "lift"}, None, "I don't know of a lift.", "USELESS"),
        ({"distance": {"name": "pike"}}, "Eel", "Eel is about 15 minutes away.", "RIGHT"),
        ({"distance": {"name": "pike"}}, "Eel", "Eel is 200 metres away.", "WRONG"),
        (BOTH, "Pike", "Pike is cheaper than Eel.", "RIGHT"),
        (BOTH, "Eel", "Eel is cheaper than Pike.", "WRONG"),
        ({"errands": [{"price": "<25"}, {"price": ">40"}]}, "Pike", "Try Pike.", "WRONG"),
        ({"no_venue": True}, "Carp", "Try Carp.", "WRONG"),
    ],
)
def test_a_reply_after_an_offer_of_the_eel_is_graded(check, venue, text, grade):
    body = {"text": text, "acts": [], "venue": venue and {"name": venue}}
    scene = Scene(TOWN, Point(52, 0), named=[TOWN.named("Eel")])
    assert Grader(check, "", Reply.read(body, TOWN), scene).verdict().grade.name == grade


def test_only_a_question_about_what_was_said_is_needless():
    assert is_needless({"food"}, {"offer": {"cuisine|name": "thai"}})
    assert not is_needless({"food"}, {"offer": {"not": {"cuisine": "thai"}}})
    assert not is_needless({"area"}, THAI)


def test_validation_names_faults_without_the_sentences():
    checks = [{"offer": {"food": "greek"}}, {"tell": "fax"}, {"same": 3}, THAI]
    visit = Visit("v", "cambridge", [Turn("secret", check) for check in checks])
    assert list(visit_faults(visit, TOWN, {})) == [
        "turn 1: no row meets the predicate over ['food']",
        "turn 2: unknown columns ['fax']",
        "turn 3: refers to a turn that is not an earlier one",
    ]


@pytest.mark.parametrize(
    ("check", "names", "grade"),
    [
        ({"list": {"food": "thai"}}, ["Eel", "Pike"], "RIGHT"),
        ({"list": {"food": "thai"}}, ["Eel"], "USELESS"),
        ({"list": {"food": "thai"}}, ["Eel", "Carp"], "WRONG"),
        ({"errands": [{"price": "<25"}, {"price": ">40"}]}, ["Carp", "Pike"], "RIGHT"),
        ({"plan": [{"price": "<25"}, {"food": "thai"}]}, ["Pike"], "USELESS"),
        (THAI, ["Pike", "Eel"], "RIGHT"),
        ({"source": "dogs"}, [], "RIGHT"),
        ({"source": "bags"}, [], "WRONG"),
    ],
)
def test_venues_and_sources_are_graded(check, names, grade):
    body = {"text": "Here.", "acts": [], "venues": [{"name": name} for name in names]}
    reply = Reply.read(body | {"sources": [{"ref": "dogs", "text": "Dogs may stay."}]}, TOWN)
    assert Grader(check, "", reply, Scene(TOWN)).verdict().grade.name == grade
