from datetime import date, datetime

import pytest

from tourist_db.notes.listing import stated
from tourist_db.notes.note import Note
from tourist_db.notes.notebook import Notebook
from tourist_db.town import Town
from tourist_db.venue import Venue


def town_with(*notes):
    town = Town("port", [Venue(1, {"name": "No Name Spa Hotel", "type": "hotel"})])
    town.notes = Notebook(notes)
    return town


def says(wish, question, text):
    found = stated(town_with(Note("a", 1, "faq", question, text)), wish)
    return "yes" if found.affirmed else "no" if found.denied else "doubt"


@pytest.mark.parametrize(
    ("wish", "question", "text", "expected"),
    [
        ("a gym", "Is there a fitness centre?", "Yes, on the top floor.", "yes"),
        ("gym", "Can I work out?", "The No Name Spa Hotel has a gym.", "yes"),
        ("gym", "Is there a gym?", "No.", "no"),
        ("gym", "Is there a gym?", "We don\u2019t have one.", "no"),
        ("gym", "Is there a gym?", "Unfortunately the gym is closed.", "no"),
        ("gym", "Is there a gym?", "There is one across the road.", "doubt"),
        ("gym", "Is there a gym?", "The nearest gym is in Mill Lane.", "doubt"),
        ("gym", "Is there a gym?", "We had a gym. It has closed.", "doubt"),
        ("gym", "Is there a fee for the gym?", "No.", "doubt"),
        ("gym", "What is there?", "We have a pool but no gym.", "no"),
        ("pool", "What is there?", "We have a pool but no gym.", "yes"),
        ("dogs", "Are pets forbidden?", "Yes.", "doubt"),
        ("dog friendly", "Can I bring my dog?", "Pets are welcome.", "yes"),
        ("dogs", "Can I bring my dog?", "Only guide dogs are allowed.", "doubt"),
        ("smoking", "Can I smoke?", "We are smoke-free.", "doubt"),
        ("parking", "Is there accessible parking?", "There is no accessible parking.", "doubt"),
        ("lift", "How do I get upstairs?", "There are stairs.", "doubt"),
        ("sauna", "Is there a spa?", "Yes.", "doubt"),
        ("spa", "Is there wifi?", "The No Name Spa Hotel has wifi.", "doubt"),
        ("no dogs", "Do you take dogs?", "Yes.", "doubt"),
        ("trouser press", "Is there a trouser press?", "Yes, in every room.", "yes"),
    ],
)
def test_a_denial_or_a_doubt_never_counts_as_a_yes(wish, question, text, expected):
    assert says(wish, question, text) == expected


def test_a_notice_outweighs_a_faq_while_it_holds():
    faq = Note("a", 1, "faq", "Is there a pool?", "Yes.")
    notice = Note("b", 1, "notice", None, "The pool is closed.", ends=date(2030, 1, 31))
    town = town_with(faq, notice, Note("c", 7, "faq", "Is there a pool?", "Yes."))
    during = stated(town.seen_from(None, datetime(2030, 1, 31)), "pool")
    after = stated(town.seen_from(None, datetime(2030, 2, 1)), "pool")
    assert (during.affirmed, during.denied) == ({}, {1: notice})
    assert (after.affirmed, after.denied) == ({1: faq}, {})
