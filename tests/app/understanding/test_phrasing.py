import random

import pytest

from app.english.writing.wording import goal_phrase, plural, title, with_article
from tourist_db import wants


@pytest.mark.parametrize(
    "phrase", ["a hotel", "an Indian place", "a European place", "an 8-star hotel", "a university"]
)
def test_articles(phrase):
    assert with_article(phrase.partition(" ")[2]) == phrase


def test_plurals():
    nouns = ["bar", "church", "gallery", "takeaway", "place of worship", "place to stay"]
    assert [plural(noun) for noun in nouns] == [
        "bars", "churches", "galleries", "takeaways", "places of worship", "places to stay",
    ]  # fmt: skip


def test_capitals():
    assert title("the museum of king's college") == "The Museum of King's College"
    assert title("12a mill road") == "12a Mill Road"
    assert [title("EL GRAN DANZÓN"), title("KFC")] == ["El Gran Danzón", "KFC"]
    assert title("McAdam's deli") == "McAdam's deli"


def test_goals(parsers):
    town = parsers["seaport"].town
    goal = {"food": wants.any_of(["thai", "indian"]), "pricerange": wants.none_of(["expensive"])}
    assert goal_phrase(goal, town, many=True) == "Indian or Thai restaurants that are not expensive"
    goal = {
        "type": "hotel",
        "stars": "4",
        "area": "old port",
        "parking": "yes",
        "hasinternet": "yes",
    }
    assert goal_phrase(goal, town) == "4-star hotel in Old Port with parking and wifi"


@pytest.mark.parametrize("town", ["demo", "seaport"])
def test_every_suggestion_is_understood(two_towns, town):
    rng = random.Random(0)
    for _ in range(12):
        reply = two_towns.operator.post("/v1/turns", json={"town": town}).json()
        for _ in range(8):
            if reply["done"]:
                break
            tapped = rng.choice(reply["suggestions"])
            turn = {"dialogue_id": reply["dialogue_id"], "text": tapped, "include": ["why"]}
            reply = two_towns.operator.post("/v1/turns", json=turn).json()
            top = reply["why"]["understood"][0]
            assert top["acts"] and top.get("confidence", 1) > 0.9, tapped
            assert reply["text"][0].isupper() and reply["text"][-1] in '.?!"', reply["text"]


@pytest.mark.parametrize("words", ["blorp", "a restaurant", "hello", "help", "a taxi please"])
def test_no_reply_is_given_three_times_running(two_towns, words):
    reply, texts = two_towns.operator.post("/v1/turns", json={}).json(), []
    for _ in range(7):
        turn = {"dialogue_id": reply["dialogue_id"], "text": words}
        texts.append(two_towns.operator.post("/v1/turns", json=turn).json()["text"])
    assert all(len(set(texts[start : start + 3])) > 1 for start in range(5)), texts
