import pytest

from app.english.reading.amounts import Amount, read_amount

CASES = """
under 80 pounds => price <=80
no more than £1,200 => price <=1200
don't want to spend over a hundred and twenty a night => price <=120
up to twenty-five euros each => price <=25
between 20 and 40 a night => price 20..40
between one hundred and two hundred dollars => price 100..200
$20-$40 => price 20..40
more than 20 but less than 40 pounds => price 20..40
around 50 quid => price 40..60
a tenner => price <=10
80 pounds for 2 people => price <=80
2 nights for under 150 => price <=150
a room under 80 => price <=80
over 20k yen => price >=20000
at least four stars => stars >=4
4+ stars => stars >=4
more than three stars => stars >=4
three stars or better => stars >=3
no less than 3 stars => stars >=3
three or four stars => stars 3..4
five star => stars 5
four and a half stars => rating >=4.5
rated 4.5 or more => rating >=4.5
8 out of 10 and up => rating >=8
table for 12 => capacity >=12
there are fifteen of us => capacity >=15
2 adults and 3 kids => capacity >=5
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_words_become_a_bound(case):
    words, _, expected = case.partition(" => ")
    assert read_amount(words) == Amount(*expected.split())


def test_the_context_settles_the_slot():
    assert read_amount("4", asked="stars") == Amount("stars", "4")
    assert read_amount("8", asked="pricerange") == Amount("price", "<=8")
    assert read_amount("at least 4 stars", searchable={"rating"}) == Amount("rating", ">=4")


@pytest.mark.parametrize("words", ["", "not too much", "3 nights", "and a half", "k"])
def test_words_without_an_amount(words):
    assert read_amount(words) is None
