import gc
import random
import weakref

import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.dialogue.state import DialogueState
from app.english.language import english_parser
from app.understanding.parser import Said
from cicerone.acts import DONTCARE, USER_ACTS, Act, ScoredActs, canonical
from cicerone.wire.turns import ScoredText, Utterance
from simulator.visitors.speaking import speak
from simulator.visitors.speaking_noise import mishear, mistype
from tourist_db.narrowing import open_questions
from tourist_db.town import Town
from tourist_db.venue import Venue

TOWNS = pytest.mark.parametrize("town", ["demo", "seaport"])


def understood(parser, last_acts=(), **said):
    state = DialogueState("", "", last_acts=list(last_acts), last_action="any")
    return parser.parse([Said(Utterance(**said), state)])[0].n_best


def wants_in(readings):
    """The likeliest acts, less the wishes that only stand beside a slot."""
    twins = (
        "wish:free",
        "wish:cheap",
        "wish:moderate",
        "wish:expensive",
        "wish:parking",
        "wish:cuisine",
    )
    return [act for act in readings[0].acts if act.slot not in twins]


def chance(readings, act):
    return sum(reading.confidence for reading in readings if act in reading.acts)


def heard(*entries):
    return [ScoredText(text, confidence) for text, confidence in entries]


def test_no_input_differs_from_empty_input(parsers):
    assert understood(parsers["demo"]) is None
    assert understood(parsers["demo"], text="") == []
    assert understood(parsers["demo"], asr=[]) == []


def test_turns_are_understood_together_as_they_are_alone(parsers):
    parser = parsers["demo"]
    utterances = [
        Utterance(text="cheap Thai or Indian, not in the north"),
        Utterance(),
        Utterance(asr=heard(("pie food", 0.5), ("thai food", 0.4))),
        Utterance(text="near me"),
        Utterance(text="thanks, goodbye"),
    ]
    turns = [Said(utterance, DialogueState("", "")) for utterance in utterances]
    for turn, together in zip(turns, parser.parse(turns), strict=True):
        [alone] = parser.parse([turn])
        for one, other in zip(alone.n_best or [], together.n_best or [], strict=True):
            assert one.acts == other.acts
            assert one.confidence == pytest.approx(other.confidence, abs=1e-4)


def test_a_replaced_town_is_freed_without_waiting_for_the_collector(demo):
    gc.disable()
    try:
        parser = english_parser(Town("again", demo.venues))
        for text in ("a chep thai restaurant near the museum, open now", "not italian"):
            assert understood(parser, text=text)
        open_questions(parser.town, parser.town.everything, {"type": "restaurant"})
        parts = (parser.town, parser.reader, parser.reader.spotter.speller)
        left = [weakref.ref(part) for part in (*parts, parser.reader.spotter.names)]
        del parser, parts
        assert [part() for part in left] == [None] * 4
    finally:
        gc.enable()


@TOWNS
def test_the_whole_list_counts(parsers, town):
    asr = heard(("pie food", 0.4), ("thai food", 0.35), ("a thai food", 0.2), ("greek food", 0.05))
    readings = understood(parsers[town], [("request", "food", None)], asr=asr)
    thai, greek = (chance(readings, Act("inform", "food", food)) for food in ("thai", "greek"))
    assert thai > 0.5 > greek > 0


def test_a_lone_entry_keeps_its_confidence(parsers):
    readings = understood(parsers["demo"], asr=heard(("thai food", 0.3)))
    assert chance(readings, Act("inform", "food", "thai")) == pytest.approx(0.3, abs=0.01)


def test_words_and_a_clients_own_acts_both_count(parsers):
    thai, greek = Act("inform", "food", "thai"), Act("inform", "food", "greek")
    readings = understood(parsers["demo"], text="thai food", slu=[ScoredActs([greek], 1)])
    assert chance(readings, thai) > chance(readings, greek) > 0.1


@TOWNS
def test_the_last_question_gives_a_short_answer_its_meaning(parsers, town):
    def answer(slot, text):
        return understood(parsers[town], [("request", slot, None)], text=text)[0].acts

    assert answer("stars", "four") == [Act("inform", "stars", "4")]
    assert answer("area", "four") == []
    assert answer("area", "whatever") == [Act("inform", "area", DONTCARE)]
    assert answer("parking", "yes") == [Act("inform", "parking", "yes")]


def test_an_unheard_of_slot_and_an_operators_synonym():
    moods = ["gloomy", "jolly"] * 5
    venues = [Venue(n, {"name": f"v{n}", "type": "yurt", "mood": m}) for n, m in enumerate(moods)]
    parser = english_parser(Town("steppe", venues, synonyms={"mood": {"jolly": ["full of beans"]}}))
    assert understood(parser, text="somewhere full of beans")[0].acts == [
        Act("inform", "mood", "jolly")
    ]
    assert understood(parser, text="nothing gloomy")[0].acts == [Act("deny", "mood", "gloomy")]


def test_a_venue_named_like_plain_words_does_not_take_them():
    names = ["Thai Restaurant", "Home", "The Place", "Yes", "Cheap"]
    facts = {"type": "restaurant", "food": "thai", "pricerange": "cheap"}
    parser = english_parser(Town("t", [Venue(n, facts | {"name": v}) for n, v in enumerate(names)]))
    acts = understood(parser, text="yes, a cheap Thai restaurant, the place is for going home")
    assert {act.slot for act in wants_in(acts)} - {None} == {"pricerange", "food"}
    named = understood(parser, text="I want the one called The Place")
    assert named[0].acts == [Act("inform", "name", "the place")]


WORDS = "not a cheap thai or hotel the first one 4 star same area does it have called ? , 's st."
sentences = st.text(max_size=60) | st.lists(st.sampled_from(WORDS.split())).map(" ".join)


@given(st.lists(st.tuples(sentences, st.floats(0, 1)), max_size=4))
def test_any_words_give_a_sound_list(parsers, entries):
    readings = understood(parsers["seaport"], asr=heard(*entries))
    assert sum(reading.confidence for reading in readings) <= 1 + 1e-6
    assert all(act.act in USER_ACTS for reading in readings for act in reading.acts)


@TOWNS
@pytest.mark.parametrize(
    ("say", "floor"),
    [
        (lambda text, rng: {"text": text}, 0.98),
        (lambda text, rng: {"text": mistype(text, rng, 0.1)}, 0.85),
        (lambda text, rng: {"asr": mishear(text, rng, 0.1)}, 0.7),
    ],
    ids=["clean", "mistyped", "misheard"],
)
def test_simulated_visitors_are_understood(parsers, town, say, floor):
    parser, rng, right = parsers[town], random.Random(1), 0
    for _ in range(200):
        venue = rng.choice(parser.town.venues)
        slots = [s for s in ("food", "area", "pricerange", "stars", "parking") if s in venue.facts]
        stated = ["type", *rng.sample(slots, rng.randint(0, len(slots)))]
        acts = {Act("inform", slot, canonical(venue.values(slot)[0])) for slot in stated}
        readings = understood(parser, **say(speak(sorted(acts, key=str), rng), rng))
        right += set(wants_in(readings)) == acts
    assert right / 200 >= floor


def test_noise_comes_at_the_rate_asked_for():
    rng = random.Random(0)
    words = ["somewhere", "pleasant", "serving", "greek", "dishes", "tonight"]
    tops = [mishear(" ".join(words), rng, 0.3)[0].text.split() for _ in range(300)]
    errors = sum(max(len(top), len(words)) - len(set(top) & set(words)) for top in tops)
    assert errors / (300 * len(words)) == pytest.approx(0.3, abs=0.04)
    assert mistype("left alone", rng, 0) == "left alone"
