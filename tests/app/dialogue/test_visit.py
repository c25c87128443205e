"""A whole visit to a small town, in acts: errands, comparisons and plans."""

import random
from datetime import datetime

import msgspec
import pytest

from app.dialogue import manager
from app.dialogue.belief.weights import load_weights
from app.dialogue.here_and_now import settle
from app.dialogue.state import MAX_OTHER_ERRANDS, DialogueState
from app.english.writing.phrasing import phrase
from policy_store.spaces import OPEN
from tests.app.dialogue.talk import n_best
from tourist_db.town import Town
from tourist_db.venue import Venue

MONDAY_MORNING = datetime(2027, 1, 4, 8, 0)
ROWS = [
    ("Heron", "hotel", "centre", 0.000, {"price": ["single £90", "double £120"], "rating": "4.8"}),
    ("Coot", "hotel", "north", 0.020, {"price": ["single £40", "double £55"], "rating": "3.9"}),
    ("Teal", "guesthouse", "north", 0.015, {"price": "double £50", "stars": "2"}),
    ("Olive", "restaurant", "centre", 0.001, {"food": "italian", "opening hours": "12:00-22:00"}),
    ("Basil", "restaurant", "west", 0.004, {"food": "italian", "opening hours": "18:00-23:00"}),
    ("Lotus", "restaurant", "north", 0.130, {"food": "thai", "description": "Fiery curries."}),
    ("Clocks", "museum", "centre", 0.002, {"opening hours": "Tu-Su 09:00-17:00", "price": "£4"}),
    ("Maps", "museum", "centre", 0.003, {"opening hours": "10:00-17:00", "price": "0"}),
    ("Green", "park", "centre", -0.002, {"opening hours": "24/7", "address": "1 Mill Lane"}),
]
TOWN = Town(
    "port",
    [
        Venue(n, {"name": name, "type": kind, "area": area, "phone": f"0{n}"} | more, (52 + y, 0))
        for n, (name, kind, area, y, more) in enumerate(ROWS, 1)
    ],
    timezone="Europe/London",
)


class Visit:
    """Answers questions and otherwise offers, unless the turn has one right reply."""

    def __init__(self, here=None):
        self.state, self.town = DialogueState("port", "any"), TOWN.seen_from(here, MONDAY_MORNING)

    def say(self, acts):
        heard = settle(n_best(acts), self.town, self.state)
        summary = manager.observe(OPEN, self.state, self.town, heard, load_weights())
        asked = ["answer"] if summary.now.fits else []
        actions = map(
            OPEN.actions.index, ["attend", *asked, "offer", "suggest_relaxation", *OPEN.actions]
        )
        self.move = manager.act(summary, next(a for a in actions if summary.mask >> a & 1))
        self.names = [venue.name for venue in self.move.venues]
        self.goal = summary.now.goal
        self.text = phrase(summary.now, self.move)[0]
        print(acts, "\n ", self.text)
        return self


def test_two_errands_at_once_keep_their_own_goals_and_venues():
    visit = Visit().say("inform(type=hotel) inform(area=north) also inform(food=italian)")
    assert visit.names == ["Coot", "Olive"]
    assert visit.goal == {"food": "italian"}
    assert "is 02" in visit.say("inform(errand=hotel) request(phone)").text
    assert visit.goal == {"type": "hotel", "area": "north"}
    assert "is 04" in visit.say("inform(errand=italian) request(phone)").text
    assert visit.say("inform(errand=hotel)").names == ["Coot"]


def test_a_second_kind_of_place_keeps_the_first_errand():
    visit = Visit().say("inform(type=guesthouse) inform(area=north)")
    assert visit.say("inform(type=park)").names == ["Green"]
    assert visit.say("inform(name=Lotus)").names == ["Lotus"]
    assert "is 03" in visit.say("inform(errand=hotel) request(phone)").text
    assert visit.say("inform(type=park)").goal == {"type": "park"}
    assert len(visit.state.other_errands) == 2


def test_a_correction_is_no_second_errand():
    visit = Visit().say("inform(type=hotel) inform(area=north)")
    assert visit.say("negate inform(type=guesthouse)").goal["area"] == "north"
    assert not visit.state.other_errands


def test_an_errand_that_never_was_does_not_get_another_venues_facts():
    visit = Visit().say("inform(food=thai)").say("inform(errand=museum) request(phone)")
    assert visit.move.venue.first("type") == "museum"


def test_an_errand_that_cannot_be_met_is_not_dropped_in_silence():
    visit = Visit().say("inform(food=inca) also inform(type=park)")
    assert "no inca restaurant" in visit.text
    assert visit.names == ["Green"]


@pytest.mark.parametrize(
    ("acts", "name", "words"),
    [
        ("inform(type=hotel) inform(price=<=50)", "Coot", "£40 for a single room, or £55"),
        ("inform(type=hotel) inform(order=best)", "Heron", "the best rated that I know of"),
        ("inform(type=hotel) reqalts(order=cheaper)", "Coot", "the cheapest that I know of"),
        ("inform(food=italian) inform(order=cheapest)", "Olive", "don't have the prices to tell"),
        ("inform(place=mill ln)", "Green", "a park on Mill Lane"),
        ("inform(food=thai)", "Lotus", "14 kilometres from the centre"),
        ("inform(name=Lotus) request(description)", "Lotus", '"Fiery curries."'),
        ("inform(name=Coot) request(distance=centre)", "Coot", "from the centre, to the north"),
        ("inform(name=Maps) request(price)", "Maps", "is free"),
        ("inform(name=Green) request(distance=heron)", "Green", "south. I estimate about 4 min"),
    ],
)
def test_an_offer_shows_how_it_meets_the_request(acts, name, words):
    visit = Visit().say(acts)
    assert visit.names == [name]
    assert words in visit.text


def test_a_bound_that_none_meets_gives_way_to_the_nearest():
    visit = Visit().say("inform(type=hotel) inform(price=<=10)")
    assert "Would the cheapest of those do?" in visit.text
    assert visit.say("affirm").names == ["Coot"]


def test_a_wish_for_something_cheap_does_not_lift_a_bound():
    visit = Visit().say("inform(type=hotel) inform(wish:cheap=cheap) inform(price=<=10)")
    assert visit.move.kind == "no_match"


def test_cheaper_better_and_closer_are_relative_to_the_venue():
    visit = Visit(here=(52.019, 0)).say("inform(name=Heron)")
    assert visit.say("reqalts(order=cheaper)").names == ["Coot"]
    assert "no hotel that is cheaper than Coot" in visit.say("reqalts(order=cheaper)").text
    assert "is 02" in visit.say("request(phone)").text
    assert visit.say("reqalts(order=better)").names == ["Heron"]
    assert visit.say("reqalts(order=closer)").names == ["Coot"]


def test_a_price_range_gives_way_to_something_cheaper():
    visit = Visit().say("inform(type=hotel) inform(pricerange=expensive)")
    assert visit.say("reqalts(order=cheaper)").names == ["Coot"]
    assert visit.goal["pricerange"] == "dontcare"
    assert "is 02" in visit.say("request(phone)").text


@pytest.mark.parametrize(
    ("first", "second", "by", "verdict"),
    [
        ("Heron", "Coot", "=price", "Coot is cheaper."),
        ("Coot", "Teal", "=price", "Teal is cheaper."),  # double against double
        ("Heron", "Coot", "=dearer", "Heron is more expensive."),
        ("Coot", "Heron", "=rating", "Heron is better rated."),
        ("Basil", "Olive", "=distance", "Olive is closer."),
        ("Heron", "Teal", "=rating", "I can't tell which is better rated."),
        ("Heron", "Coot", "", "Heron is an expensive hotel"),
    ],
)
def test_comparing(first, second, by, verdict):
    visit = Visit().say(f"inform(name={first}) inform(name={second}) request(compare{by})")
    assert visit.names == [first, second]
    assert visit.text.startswith(verdict)


def test_an_unknown_name_is_not_replaced_by_the_venue_in_hand():
    visit = Visit().say("inform(name=Coot)")
    visit.say("inform(name=Heron) inform(name=Ritz) request(compare=price)")
    assert visit.text.startswith("I'm sorry, I don't know of Ritz")
    assert Visit().say("request(compare)").text == "Which places shall I compare?"
    assert Visit().say("inform(type=hotel) request(compare=price)").names == ["Coot", "Heron"]


def test_a_shortlist_can_be_compared_and_the_winner_asked_about():
    visit = Visit().say("inform(type=hotel) inform(type=guesthouse) request(match-list=2)")
    assert visit.names == ["Heron", "Teal"]
    assert visit.say("request(compare=price)").text.startswith("Teal is cheaper.")
    assert "is 03" in visit.say("request(phone)").text


def test_a_no_comes_with_a_venue_that_is():
    visit = Visit().say("inform(food=italian)").say("confirm(area=west)")
    assert visit.text.startswith("No, Olive is in the centre. But Basil is")
    assert (visit.move.venue.name, visit.names) == ("Olive", ["Olive", "Basil"])
    assert visit.say("affirm").names == ["Basil"]


@pytest.mark.parametrize(
    ("acts", "stops"),
    [
        ("request(plan=morning)", ["Green", "Maps"]),  # Clocks is shut on Mondays
        ("request(plan=day) inform(food=italian)", ["Green", "Maps", "Olive", "Basil"]),
        ("request(plan=morning) inform(type=museum) inform(open=tuesday)", ["Clocks", "Green"]),
        ("request(plan=evening) inform(food=thai)", ["Lotus"]),
    ],
)
def test_a_plan_keeps_to_the_hours(acts, stops):
    visit = Visit().say(acts)
    assert visit.names == stops
    assert "estimates" in visit.text
    assert ("don't have the opening hours" in visit.text) == ("Lotus" in stops)


def test_a_plan_owns_up_to_what_it_leaves_out():
    visit = Visit().say("request(plan=morning) inform(type=park) also inform(type=zoo)")
    assert "Green" in visit.names
    assert "no zoo" in visit.text


ANY_ACT = """
also also inform(type=hotel) inform(type=museum) inform(type=zoo) inform(food=italian) negate affirm
inform(name=Heron) inform(name=Olive) inform(name=Nobody) inform(errand=hotel) inform(errand=x)
inform(errand) request(compare) request(compare=price) request(compare=distance) request(compare=x)
request(compare=stars) request(plan) request(plan=evening) request(match-list=0)
request(match-list=99)
reqalts reqalts(order=cheaper) reqalts(order=closer) reqalts(order=better) inform(order=dearest)
inform(order=best) inform(order=x) deny(order=best) inform(price=<=1) inform(price=x) deny(price=4)
inform(rating=4..5) inform(place=x) deny(place=north) inform(near=me) inform(near=heron) restart
inform(open=sunday) confirm(area=north) confirm(price=>=99) confirm(place=x) request(distance)
repeat
request(description) request(price) inform(type=dontcare) request(out-of-scope=booking)
""".split()  # noqa: SIM905


def test_any_run_of_acts_gets_a_reply_and_leaves_a_state_that_can_be_stored():
    rng = random.Random(1)
    for _ in range(120):
        visit = Visit(here=rng.choice([None, (52.0, 0.01)]))
        for _ in range(6):
            visit.say(" ".join(rng.choices(ANY_ACT, k=rng.randint(1, 5))))
            assert visit.text[0].isupper()
            assert all(name in visit.text for name in visit.names)
            assert len(visit.state.other_errands) <= MAX_OTHER_ERRANDS
            stored = msgspec.json.encode(visit.state)
            assert msgspec.json.decode(stored, type=DialogueState) == visit.state
