"""What is stored between turns, and the weights that the server loads."""

import json
from dataclasses import asdict

import pytest

from app.dialogue.belief.weights import load_weights
from app.dialogue.situation import take_in
from app.dialogue.state import DialogueState
from app.storage.states import decode_state
from cicerone import Act, ScoredActs
from cicerone.errors import Invalid
from cicerone.records import encode
from tourist_db.wants import AnyOf, Bound, NoneOf, joined, of_act

WEIGHTS = load_weights()


def test_a_state_of_version_1_keeps_its_wants_and_its_venue():
    goals = [["indian\nthai", "\tnorth", "dontcare", ""]]
    row = ["demo", "default@1", 2, ["food", "area", "pricerange", "name"], goals, [1.0]]
    row += [{"food": ["indian\nthai", 0.9]}, 7, [3, 7], [1], [["phone", None]], ["address"], {}]
    row += [[["offer", "name", "x"]], "offer", 1, 0, 2, []]
    state = decode_state(json.dumps(row))
    either = AnyOf(("indian", "thai"))
    assert state.errand.goals == [(either, NoneOf(("north",)), "dontcare", "")]
    assert state.errand.grounded == {"food": (either, 0.9)}
    assert (state.venue, state.offered, state.listed, state.friction) == (7, [3, 7], [1], 2)
    assert decode_state(encode(state).decode()) == state


def test_a_bound_is_tracked_and_stored(demo):
    state = DialogueState("demo", "default")
    heard = [ScoredActs([Act("inform", "stars", ">=3"), Act("inform", "stars", "<=4")])]
    assert take_in(state, demo, heard, WEIGHTS).goal == {"stars": Bound(3, 4)}
    assert decode_state(encode(state).decode()) == state


@pytest.mark.parametrize("text", ["<=", "<=nan", ">=1e999", "..4", "1..2..3", "4", "<4"])
def test_what_is_no_bound_stays_a_value(text):
    assert of_act("price", text) == text


def test_of_bounds_that_exclude_each_other_the_later_holds():
    assert joined(Bound(low=50), Bound(high=20)) == Bound(high=20)


@pytest.mark.parametrize("change", [{"temper": 0}, {"asked": "2"}, {"colour": 1}])
def test_bad_weights_are_refused_with_the_mend(tmp_path, change):
    (path := tmp_path / "weights.json").write_text(json.dumps(asdict(WEIGHTS) | change))
    with pytest.raises(Invalid, match="fit-tracker"):
        load_weights(path)
