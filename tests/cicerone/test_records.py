"""What a caller is told about JSON that is not a turn."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from cicerone import Turn
from cicerone.errors import Invalid
from cicerone.records import decode


@pytest.mark.parametrize(
    ("body", "detail"),
    [
        (b'{"text": "hi"', "truncated"),
        (b'{"text": "\\ud800"}', "half of a surrogate pair"),
        (b'{"text": "caf\xe9"}', "UTF-8"),
        (b"{'text': 1}", "byte 1"),
        (b'{"include": ["beleif"]}', "'beleif' - at `$.include[0]`. The server's /docs lists"),
        (b'{"position": {"lat": 1}}', "unknown field `lat` - at `$.position`"),
        (b'{"town": "a\\u0000"}', "at `$.town`"),
    ],
)
def test_the_detail_names_the_place_and_the_mend(body, detail):
    with pytest.raises(Invalid) as refusal:
        decode(Turn, body)
    assert detail in str(refusal.value)


@given(st.text())
@example("x" * 10_000)
def test_any_unknown_field_is_refused_in_few_words(name):
    with pytest.raises(Invalid) as refusal:
        decode(Turn, json.dumps({f"x{name}": 1}).encode())
    assert len(str(refusal.value)) < 400
