"""Questions, a person and emergencies, in the demo town."""

import pytest

from cicerone import Turn
from tests.app.dialogue.talk import Talk, n_best

AT_THE_CHANDLERY = "inform(name=the chandlery)"
OFFICE_PHONE = "01632 960999"


@pytest.fixture
def talk(server):
    return Talk(server.client)


def refs(reply):
    return [source.ref for source in reply.sources or ()]


@pytest.mark.parametrize("policy", [None, "random"])
def test_a_question_is_answered_by_its_note_beside_a_field_and_can_be_said_again(server, policy):
    talk = Talk(server.client, policy)
    reply = talk.say(
        f"{AT_THE_CHANDLERY} request(question=will they hold my suitcase) request(phone)"
    )
    [source] = reply.sources
    assert (source.ref, source.kind, source.venue) == ("chandlery-bags", "faq", "The Chandlery")
    assert source.text in reply.text
    assert reply.venue["phone"] in reply.text
    again = talk.say("repeat")
    assert (again.text.count(source.text), again.sources) == (1, reply.sources)
    assert refs(talk.say("request(question=when is checkout)")) == ["chandlery-check-out"]


def test_a_near_miss_is_an_honest_unknown_that_keeps_the_venue(talk):
    reply = talk.say("inform(name=the weavers inn) request(question=do they allow parrots?)")
    assert reply.text.startswith("I'm afraid I don't know whether The Weavers Inn allows parrots.")
    assert (reply.sources, reply.venue["name"]) == (None, "The Weavers Inn")
    assert [(act.act, act.value) for act in reply.acts[1:]] == [("inform", "unknown")]
    assert OFFICE_PHONE not in reply.text
    second = talk.say("request(question=is there a curfew)")
    assert second.text.startswith("I'm afraid I don't know whether there is a curfew at The W")
    assert OFFICE_PHONE in second.text


def test_the_wordings_of_an_n_best_list_count_as_one_question(talk):
    talk.say(f"{AT_THE_CHANDLERY} request(address)")
    heard = ["is there a left", "is there a lift", "um is there uh a lift"]
    reply = talk.say(*[(f"request(question={words})", 0.33) for words in heard])
    assert refs(reply) == ["chandlery-lift"]


def test_reviews_are_given_with_both_sides(talk):
    reply = talk.say(f"{AT_THE_CHANDLERY} request(question=are the rooms quiet?)")
    assert "Three visitors to The Chandlery mention that, and they differ." in reply.text
    assert "Two were pleased" in reply.text
    assert 'One was critical: "The staff were lovely, but the noise' in reply.text
    assert [source.kind for source in reply.sources] == ["review", "review"]


def test_a_description_and_then_the_town_answer_what_a_venues_notes_do_not(talk):
    reply = talk.say("inform(name=thistledown house) request(question=is there a pool?)")
    assert 'says: "A grand hotel with a spa and an indoor swimming pool."' in reply.text
    reply = talk.say("request(question=do I need to tip?)")
    assert (refs(reply), reply.venue["name"]) == (["tipping"], "Thistledown House")


def test_a_question_with_no_venue_is_about_the_town_and_leaves_a_search_alone(talk):
    assert refs(talk.say("request(question=can I drink the water?)")) == ["water"]
    reply = talk.say("inform(type=hotel) inform(area=north) request(town-question=do I tip?)")
    assert (refs(reply), reply.venue["area"]) == (["tipping"], "north")


def test_a_service_is_looked_up_before_it_is_refused(talk):
    reply = talk.say("request(out-of-scope=taxi) request(town-question=can you get me a cab?)")
    assert refs(reply) == ["taxi"]
    reply = talk.say("request(out-of-scope=weather) request(town-question=will it snow?)")
    assert (reply.acts[0].act, reply.sources) == ("canthelp", None)


def test_an_emergency_gets_the_number_and_no_search(talk):
    reply = talk.say("inform(type=pharmacy) request(out-of-scope=emergency)")
    assert reply.text.startswith("Ring 999 now")
    assert (reply.venue, len(reply.acts)) == (None, 1)


def test_the_office_and_a_booking_link_are_the_operators(server, tmp_path):
    client, file = server.client, tmp_path / "venues.csv"
    file.write_text("name,type,phone,booking link\nThe Eel,pub,0163 1,https://example.org/eel\n")
    client.towns.import_files("staffed", [file], timezone="America/Chicago")

    def say(acts):
        return client.turn(Turn(town="staffed", slu=n_best(acts))).text

    assert "no number for the staff" in say("request(out-of-scope=person)")
    assert say("request(out-of-scope=emergency)").startswith("Ring 911 ")
    client.towns.change_office("staffed", {"phone": "555 0100", "emergency": "555 0199"})
    assert client.towns.change_office("staffed", {"hours": "Mo-Fr 09:00-17:00"}).phone == "555 0100"
    assert "ring 555 0100. It is open Monday to Friday" in say("request(out-of-scope=person)")
    assert say("request(out-of-scope=emergency)").startswith("Ring 555 0199 ")
    booking = say("inform(name=the eel) request(out-of-scope=booking)")
    assert "book The Eel at https://example.org/eel, or ring them on 0163 1." in booking
    client.towns.delete("staffed")


def test_a_venue_whose_faq_says_no_is_not_offered_even_as_the_only_one(talk):
    reply = talk.say("inform(wish=gym) inform(place=beacon road) inform(stars=2)")
    assert "offer" not in [act.act for act in reply.acts]
    assert 'says no to "gym"' in reply.text
