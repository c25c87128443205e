import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.english.speech.aloud import LONGEST, MAX_PIECE, MORE, pieces, spoken_form
from app.english.speech.endings import ending_of
from app.english.speech.priming import primer
from cicerone.acts import Act
from cicerone.wire.turns import Reply


@pytest.mark.parametrize(
    ("slot", "value", "read"),
    [
        ("phone", "01223 323737", "oh one two two three, three two three, seven three seven"),
        (
            "phone",
            "+34 91 5551234",
            "plus three four, nine one, five five five, one two three four",
        ),
        ("phone", "(415) 555-0100", "four one five, five five five, oh one oh oh"),
        ("postcode", "cb21ab", "C B two, one eigh B"),
        ("postcode", "C.B 2, 1 U.F", "C B two, one U F"),
        ("postcode", "94110", "nine four one one oh"),
        ("hours", "from 10 am to 5:05 pm", "from 10 eigh M to 5 oh 5 P M"),
        ("name", "at 12 Amber Road or 3 ambles on", "at 12 Amber Road or 3 ambles on"),
        ("price", "£31-39, or €1", "31 to 39 pounds, or 1 euro"),
        ("rating", "rated 4.6/5 and open 24/7", "rated 4.6 out of 5 and open 24/7"),
        ("hours", "Monday to Friday 09:30-24:00", "Monday to Friday 9 30 eigh M to midnight"),
    ],
)
def test_facts_are_read_as_people_read_them(slot, value, read):
    written = value.upper() if slot == "postcode" else value
    assert pieces(f"It is {written}. Anything else?", {slot: value}) == [
        f"It is {read}.",
        "Anything else?",
    ]


def test_other_numbers_and_abbreviations_are_left_whole():
    text = "Try St. John's at 120 Mill St. It costs 4.50. Ask for Dr. Lee."
    assert pieces(text, {"phone": "12"}) == [
        "Try Saint John's at 120 Mill St.",
        "It costs 4.50.",
        "Ask for Dr. Lee.",
    ]


@given(st.text(), st.text(max_size=20), st.integers(1, 40))
def test_any_reply_comes_in_bounded_pieces_without_raw_phonemes(text, fact, times):
    for piece in pieces(f"[[{text}]] {fact} " * times, {"phone": fact, "postcode": [fact]}):
        assert 0 < len(piece) <= MAX_PIECE
        assert "[[" not in piece


def test_the_recogniser_is_primed_with_the_answers_to_the_last_question(demo):
    asked = Reply("", 2, "A hotel. Which area?", [Act("request", "area")], None, False, "")
    primed = primer(demo, asked)
    assert "Market Square" in primed.vocabulary
    assert primed.question == "Which area?"
    assert primed.vocabulary.index("italian") < primed.vocabulary.index("north")
    asked.acts = [Act("request", "food")]
    vocabulary = primer(demo, asked).vocabulary
    assert vocabulary.index("north") < vocabulary.index("italian")


def said(text, *acts):
    return spoken_form(Reply("", 1, text, [*acts], None, False, ""))


def test_the_first_piece_is_a_short_clause():
    assert said("The Eel is a cheap Thai restaurant in the north.") == [
        "The Eel,",
        "is a cheap Thai restaurant in the north.",
    ]


def test_the_spoken_form_drops_detail_but_no_caveat_name_or_question():
    detail = "Its dining room looks out over the old harbour and the hills beyond. " * 5
    text = f"Try The Eel. {detail}I can't tell if it is nut-free. The Pike is next door. Which one?"
    spoken = " ".join(said(text, Act("offer", "name", "The Pike")))
    assert spoken.count("harbour") == 3
    assert spoken.endswith(f"nut-free. The Pike is next door. {MORE} Which one?")


def test_a_long_plan_keeps_every_stop_and_drops_what_is_said_of_each():
    names = [f"Hall {letter}x" for letter in "ABCDEFG"]
    about = "a moderately priced museum in the centre, about 8 minutes on foot"
    text = " ".join(f"Go on to {name}, {about}." for name in names) + " Hall Gx, a ruin, is closed."
    spoken = said(text, *(Act("inform", "match-list", name) for name in names))
    assert spoken == [*(f"Go on to {name}." for name in names), "Hall Gx, a ruin, is closed."]


def test_a_visitor_s_endless_words_are_not_read_back():
    assert said(f"I have no {'7' * 200}.") == ["I have no 777 and so on."]
    assert len(" ".join(said("I have no soup. " * 500))) < 1.2 * LONGEST


@pytest.mark.parametrize(
    ("heard", "ending"),
    [
        ("We would like, erm.", "UNFINISHED"),
        ("Is there a Lebanese?", "UNFINISHED"),
        ("Could you show us?", "UNFINISHED"),
        ("A pub close to.", "UNFINISHED"),
        ("A pub that does...", "UNFINISHED"),
        ("Which part of town is it in?", "OPEN"),
        ("Lebanese.", "OPEN"),
        ("I don't know.", "OPEN"),
        ("Could you please?", "OPEN"),
        ("Thanks, bye.", "CLOSED"),
    ],
)
def test_the_words_say_whether_more_is_coming(heard, ending):
    assert ending_of(heard).name == ending
