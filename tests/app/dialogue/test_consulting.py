import pytest

from app.dialogue.consulting import consult
from app.dialogue.state import DialogueState, Errand
from cicerone import Turn
from tests.app.dialogue.talk import n_best
from tourist_db.notes.note import Note
from tourist_db.notes.notebook import Notebook
from tourist_db.town import Town
from tourist_db.venue import Venue

EEL = {"name": "The Eel", "type": "hotel", "parking": "yes", "stars": "3", "phone": "0163 1"}
NOTES = [
    Note("fee", 1, "faq", "Is parking free?", "Parking costs 8 pounds a night."),
    Note("bar", 1, "faq", "Is there a bar?", "The bar is open until 11 pm."),
    Note("desk", 1, "faq", "Is the front desk open all night?", "Reception closes at 10 pm."),
    Note("value", 1, "review", None, "Very good value for the money."),
]


def consulted(words, parsed):
    town = Town("port", [Venue(1, EEL), Venue(2, {"name": "The Pike", "type": "bar"})])
    town.notes = Notebook(NOTES)
    state = DialogueState("port", "default", errand=Errand(venue=1))
    return consult(n_best(parsed), Turn(text=words), state, town)


@pytest.mark.parametrize(
    ("words", "parsed", "kept"),
    [
        ("is it good value?", "request(stars)", ""),
        ("is the parking free?", "confirm(parking=yes)", "confirm(parking=yes)"),
        ("when does the front desk close", "inform(name=front desk)", ""),
        ("do they have a bar", "inform(type=bar)", ""),
    ],
)
def test_words_that_a_note_surely_answers_are_a_question(words, parsed, kept):
    assert consulted(words, parsed) == n_best(f"{kept} request(question={words})")


@pytest.mark.parametrize(
    ("words", "parsed"),
    [
        ("is there parking?", "confirm(parking=yes)"),
        ("what is their phone number?", "request(phone)"),
        ("is there a bar?", "inform(type=bar)"),
        ("do they know of a bar nearby?", "inform(type=bar)"),
        ("is the pike good value?", "inform(name=the pike) request(stars)"),
        ("is there another that is good value?", "reqalts inform(wish=good value)"),
        ("how many stars has it?", "request(stars)"),
    ],
)
def test_a_plain_field_and_a_search_are_left_as_parsed(words, parsed):
    assert consulted(words, parsed) == n_best(parsed)


def test_small_talk_is_no_second_question():
    asked = "request(question=is there a bar)"
    assert consulted("", f"request(question=quick question) {asked}") == n_best(asked)
