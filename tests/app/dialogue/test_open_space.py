"""What the open mask rules out for any policy, and the manners that the shipped ones have."""

import pytest

from cicerone import Turn
from tests.app.dialogue.talk import Talk

OFFERS = {"offer_briefly", "offer", "offer_with_details", "offer_in_full"}
NAMES_A_VENUE = OFFERS | {"offer_another", "shortlist", "answer", "answer_with_details"}


def allowed(client, *turns):
    """The actions open at the last turn, once `handcrafted` has answered the others."""
    talk = Talk(client, "handcrafted")
    return [talk.say(turn) for turn in turns][-1].why.scores.keys()


def test_a_clear_wish_leaves_every_way_to_offer_or_ask_and_nothing_untrue(server):
    actions = allowed(server.client, "inform(food=italian)")
    assert actions >= OFFERS | {"ask", "ask_second", "shortlist"}
    assert not actions & {"no_match", "confirm", "ask_repeat", "close", "answer"}


def test_no_venue_is_named_for_a_turn_that_was_not_understood(server):
    assert not allowed(server.client, "inform(food=italian)", "") & NAMES_A_VENUE


def test_a_question_is_never_answered_about_another_venue(server):
    actions = allowed(server.client, "inform(food=italian)", ("request(area)", 0.7))
    assert "answer" in actions and "offer_another" not in actions


def test_where_nothing_matches_no_venue_is_offered(server):
    actions = allowed(server.client, "inform(food=korean) inform(area=north)")
    assert actions == {"no_match", "suggest_relaxation", "offer_help"}


@pytest.mark.parametrize("policy", ["default", "handcrafted"])
def test_a_bare_hello_is_met_with_a_question(server, policy):
    talk = Talk(server.client, policy)
    talk.id = server.client.turn(Turn(policy=policy)).dialogue_id
    assert [act.act for act in talk.say("hello").acts] == ["request"]
    assert Talk(server.client, policy).say("hello").acts[-1].act == "request"


@pytest.mark.parametrize("policy", ["default", "handcrafted"])
def test_a_typing_visitor_gets_what_they_asked_for_and_no_more(server, policy):
    known = {"policy": policy}
    for text, action in (
        ("an Italian restaurant in the centre", "offer"),
        ("what is the phone number?", "answer"),
        ("is there another one?", "offer_another"),
        ("thank you", "attend"),
        ("a Korean restaurant in the north", "suggest_relaxation"),
        ("goodbye", "attend"),
    ):
        reply = server.client.turn(Turn(text=text, include=("why",), **known))
        assert reply.why.action == action, text
        known = {"dialogue_id": reply.dialogue_id}
    assert reply.done
