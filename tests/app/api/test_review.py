import pytest

from benchmarks.rig.servers import Server
from cicerone.errors import NotFound
from cicerone.wire.turns import ScoredText, Turn

OFFERED = "Tell me about the Willow Pattern"


def say(client, text, dialogue_id=None):
    """Nonsense comes as a recogniser's doubtful guess."""
    if text.split()[0].lower() in ("blorp", "fnord", "xyzzy"):
        return client.turn(Turn(dialogue_id=dialogue_id, asr=[ScoredText(text, 0.1)]))
    return client.turn(Turn(dialogue_id=dialogue_id, text=text))


@pytest.fixture(scope="module")
def reviewed(tmp_path_factory):
    """Its own server, since every dialogue counts."""
    with Server(tmp_path_factory.mktemp("review")) as server:
        client = server.client
        client.say()
        for words, helped in [
            ([OFFERED], True),
            ([OFFERED, "what is the address?"], None),
            (["Blorp zib!", "blorp zib", "help"], None),
            ([OFFERED, "blorp zib", "Fnord"], False),
            (["hello"], None),
        ]:
            reply = client.say()
            for text in words:
                reply = say(client, text, reply.dialogue_id)
            if helped is not None:
                client.dialogues.feedback(reply.dialogue_id, helped)
        yield server


def test_failed_dialogues_come_first_whatever_the_page_size(reviewed):
    whole = reviewed.client.dialogues.review()
    assert [(item.ending, item.opening, item.turns) for item in whole.items] == [
        ("not-helped", OFFERED, 3),
        ("unmet", "Blorp zib!", 3),
        ("no-venue", "hello", 1),
        ("venue", OFFERED, 2),
        ("helped", OFFERED, 1),
    ]
    for limit in range(1, 6):
        ids, query = [], {"limit": limit}
        while query.get("after", True):
            page = reviewed.operator.get("/v1/review/dialogues", params=query).json()
            ids += [item["dialogue_id"] for item in page["items"]]
            query["after"] = page["next"]
        assert ids == [item.dialogue_id for item in whole.items]
    assert reviewed.client.dialogues.review(ending="no-venue").items == whole.items[2:3]


def test_statistics_leave_out_those_who_were_only_greeted(reviewed):
    totals = reviewed.client.dialogues.statistics()
    assert totals.endings == {"not-helped": 1, "unmet": 1, "no-venue": 1, "venue": 1, "helped": 1}
    assert (totals.dialogues, totals.success, totals.turns) == (5, 0.4, 2.0)
    assert (totals.rated, totals.rated_success, totals.inferred_success) == (2, 0.5, 1 / 3)
    assert sum(day.dialogues for day in totals.days) == 5


def test_the_least_understood_phrases_are_counted_across_spellings(reviewed):
    phrases = reviewed.client.dialogues.least_understood()
    assert [(phrase.text, phrase.count) for phrase in phrases] == [("blorp zib", 3), ("Fnord", 1)]


def test_only_an_operator_deletes_a_dialogue_and_then_all_of_it_is_gone(reviewed):
    dialogues = reviewed.client.dialogues
    dialogue_id = say(reviewed.client, "Xyzzy plugh").dialogue_id
    assert reviewed.visitor.delete(f"/v1/dialogues/{dialogue_id}").status_code == 401
    assert "Xyzzy plugh" in [phrase.text for phrase in dialogues.least_understood()]
    dialogues.delete(dialogue_id)
    assert "Xyzzy plugh" not in [phrase.text for phrase in dialogues.least_understood()]
    for gone in (dialogues.get, dialogues.delete):
        with pytest.raises(NotFound):
            gone(dialogue_id)
