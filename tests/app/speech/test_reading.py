import pytest
from hypothesis import given
from hypothesis import strategies as st

from app.speech.priming import primer
from app.speech.reading import MAX_PIECE, pieces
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
    assert primed.question == "Which area?"
    assert primed.vocabulary.index("italian") < primed.vocabulary.index("north")
    asked.acts = [Act("request", "food")]
    vocabulary = primer(demo, asked).vocabulary
    assert vocabulary.index("north") < vocabulary.index("italian")
