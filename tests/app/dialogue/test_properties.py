"""Any acts at all, with any allowed action taken in reply."""

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.dialogue.state import DialogueState
from app.english.language import english_parser
from app.turns.pipeline import AdmittedTurn, answer_turns
from benchmarks.rig.servers import ROOT
from cicerone import Act, ScoredActs, Turn
from cicerone.acts import MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE, UNKNOWN, USER_ACTS
from policy_store import file_format

PAIRS = [
    (None, None), ("this", "dontcare"), ("food", "thai"), ("food", "italian"), ("food", "korean"),
    ("food", "dontcare"), ("area", "north"), ("area", "centre"), ("pricerange", "cheap"),
    ("type", "hotel"), ("type", "restaurant"), ("type", "spaceport"), ("stars", "4"),
    ("parking", "yes"), ("name", "galangal"), ("name", "nowhere"), ("name", "dontcare"),
    ("phone", None), ("name", None), ("colour", "red"), ("food", None), (None, "thai"),
    (MATCH_COUNT, None), (MATCH_LIST, None), (OUT_OF_SCOPE, "booking"), (OUT_OF_SCOPE, None),
]  # fmt: skip
act_names = st.sampled_from(["inform"] * 10 + ["request"] * 2 + sorted(USER_ACTS))
any_act = st.builds(lambda name, pair: Act(name, *pair), act_names, st.sampled_from(PAIRS))
confidences = st.sampled_from([1.0, 1.0, 0.95, 0.6, 0.3, 0.05, 1e-300, 0.0])
n_bests = st.lists(st.builds(ScoredActs, st.lists(any_act, max_size=3), confidences), max_size=4)


@pytest.fixture(scope="module")
def parser(demo):
    return english_parser(demo)


def shipped(name):
    return file_format.read((ROOT / f"policy_store/shipped/{name}.json").read_bytes())


POLICIES = {name: shipped(name) for name in ("random", "default-masked", "fill-and-close")}


def answer(parser, state, slu, seed):
    turn = Turn(slu=slu, include=("belief",), exploration=1.0, seed=seed)
    return answer_turns([AdmittedTurn(turn, "id", state, parser, POLICIES[state.policy])])[0]


@settings(max_examples=300)
@given(
    st.lists(n_bests, min_size=1, max_size=10), st.sampled_from(list(POLICIES)), st.integers(0, 99)
)
def test_beliefs_are_distributions_and_replies_are_true(parser, turns, policy, seed):
    state = DialogueState("demo", policy)
    for slu in turns:
        answered = answer(parser, state, slu, seed)
        reply, decision = answered.reply, answered.decision
        chances = [hypothesis.probability for hypothesis in reply.belief.hypotheses]
        assert sum(chances) == pytest.approx(1)
        assert chances == sorted(chances, reverse=True)
        assert all(0 <= feature <= 1 for feature in decision.features)
        assert decision.mask >> decision.action & 1
        assert reply.text
        for act in reply.acts:
            if act.act == "inform" and act.slot not in (MATCH_COUNT, MATCH_LIST):
                venue = parser.town.venue(state.venue)
                assert act.value in (venue.values(act.slot) or [UNKNOWN])
        state = msgspec.json.decode(msgspec.json.encode(state), type=DialogueState)


def test_state_does_not_grow_with_the_turns(parser):
    state, sizes = DialogueState("demo", "random"), []
    for number in range(600):
        heard = [
            ScoredActs(
                [Act("inform", "food", f"food {number:03}"), Act("request", f"s{number:03}")], 0.5
            ),
            ScoredActs([Act("deny", "area", f"area {number:03}"), Act("reqalts")], 0.4),
        ]
        answer(parser, state, heard, number)
        sizes.append(len(msgspec.json.encode(state)))
    assert max(sizes[300:]) < 1.2 * max(sizes[:300]) < 4000
