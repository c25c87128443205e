from datetime import date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tourist_db.notes import finding
from tourist_db.notes.note import Note
from tourist_db.notes.notebook import Notebook
from tourist_db.town import Town
from tourist_db.venue import Venue

EEL = Venue(1, {"name": "The Dog and Eel", "type": "hotel"})
FAQS = {
    "children": ("Are children welcome at The Dog and Eel?", "Children of any age may stay."),
    "pets": ("Can I bring a pet?", "Pets cost 10 pounds a stay."),
    "arriving": ("What time is check-in?", "From 3 pm."),
    "leaving": ("What time is check-out?", "By 11 am."),
    "gluten": ("Are there gluten-free options?", "We have gluten-free bread."),
    "halal": ("Are there halal options?", "All our meat is halal."),
    "kayaks": ("Can I hire a kayak?", "Kayaks are free for guests."),
}
NOTES = [Note(ref, 1, "faq", *words) for ref, words in FAQS.items()]
BEACH = Note("beach", None, "faq", "Are dogs allowed on the beach?", "Only in winter.")


def ask(question, notes, at=None):
    town = Town("port", [EEL])
    town.notes = Notebook(notes)
    return finding.about_venue(town.seen_from(None, at), EEL, {question: 1.0})


@pytest.mark.parametrize(
    ("question", "ref"),
    [
        ("do you take dogs?", "pets"),
        ("oh great, um, and do you know if uh the dog and eel is ok for for kids", "children"),
        ("when do we have to check out", "leaving"),
        ("is the food halal", "halal"),
        ("do they rent out kayaks", "kayaks"),
    ],
)
def test_the_right_note_answers_and_no_other_takes_its_place(question, ref):
    assert [quote.note.ref for quote in ask(question, [*NOTES, BEACH])] == [ref]
    assert ask(question, [BEACH, *(note for note in NOTES if note.ref != ref)]) == []


def test_a_notice_answers_before_a_faq_until_it_ends():
    faq = Note("faq", 1, "faq", "Is there a lift?", "There is a lift to every floor.")
    notice = Note("notice", 1, "notice", None, "The lift is out of order.", ends=date(2030, 1, 31))
    days = (datetime(2030, 1, 31), datetime(2030, 2, 1))
    assert [ask("is there a lift", [faq, notice], day)[0].note for day in days] == [notice, faq]


def test_a_long_note_is_quoted_from_where_it_answers():
    text = "We are open all year. " * 25 + "Kayaks can be hired for the day. Ask at the bar."
    [quote] = ask("can I hire a kayak?", [Note("long", 1, "faq", "Hiring kayaks", text)])
    assert quote.text == "Kayaks can be hired for the day. Ask at the bar."


@settings(max_examples=20)
@given(st.text(max_size=40), st.text(min_size=1, max_size=40).filter(str.strip))
def test_whatever_is_quoted_is_in_the_note(question, text):
    notes = [Note("a", 1, "faq", question, text), Note("b", 1, "review", None, text)]
    for quote in ask(f"{question} {text}", notes):
        assert quote.text
        assert quote.text in text
