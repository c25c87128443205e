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
        ('{"text": "hi"', "Invalid JSON: it is cut short."),
        ('{"text": "\\ud800"}', "or holds half of a surrogate pair"),
        ("{'text': 1}", "at byte 1, near \"{'text': 1}\""),
        ('{"include": ["beleif"]}', "include[0]: it must be one of belief, features, why."),
        ('{"position": {"lat": 1}}', "position.lat: there is no such field. Use: latitude, long"),
        ('{"slu": [{"acts": [{"act": "bye", "x": 1}]}]}', "Use: act, slot, value."),
        ('{"town": "a\\u0000"}', "town: it holds a NUL character."),
    ],
)
def test_the_detail_names_the_place_and_the_mend(body, detail):
    with pytest.raises(Invalid) as refusal:
        decode(Turn, body.encode())
    assert detail in str(refusal.value)


@given(st.text("`$.[0] -at slu"))
@example("a` - at `$.zz")
@example("a` - at `$.text[0].b")
def test_any_unknown_field_is_refused_as_invalid(name):
    with pytest.raises(Invalid):
        decode(Turn, json.dumps({f"x{name}": 1}).encode())
