"""Holds the conversations in transcripts/ with a real server.

== A title                  starts a dialogue, held in both towns
== A title [demo]           in that town alone; the uplands are kept as open data often is
> words                     what the visitor types
goal: area=north, food=thai the belief's whole goal, apart from the type if that is left out
excludes: food=thai         what the top goal rules out
venue: area=north           facts of the venue under discussion; `a|b` allows either
wish: unknown nut           the status of the one wish whose words hold these
says: Yes, {name} has       part of the reply, with the venue's facts filled in, in any case
writes: Luigi's             part of the reply, capitals and all
never: Australian           no part of the reply
offers: another             than the last venue; or `same`, `the first`, `listed 2`
done: yes
"""

from pathlib import Path

import pytest

TOWNS = ("demo", "seaport")


def transcripts():
    for file in sorted((Path(__file__).parent / "transcripts").glob("*.txt")):
        for block in file.read_text("utf-8").split("== ")[1:]:
            title, *lines = block.strip().splitlines()
            title, _, only = title.removesuffix("]").partition(" [")
            for town in [only] if only else TOWNS:
                yield pytest.param(town, lines, id=f"{file.stem}: {title} ({town})")


def pairs(text):
    return dict(pair.split("=", 1) for pair in text.split(", ") if pair)


def check(kind, expected, replies):
    reply = replies[-1]
    belief, venue, text = reply["belief"], reply.get("venue") or {}, reply["text"]
    match kind:
        case "goal":
            goal = pairs(expected)
            held = belief["goal"]
            assert {s: v for s, v in held.items() if s != "type" or s in goal} == goal
            assert belief["hypotheses"][0]["probability"] > 0.9
        case "excludes":
            excluded = belief["hypotheses"][0]["excluded"]
            assert {slot: "|".join(values) for slot, values in excluded.items()} == pairs(expected)
        case "venue":
            for slot, allowed in pairs(expected).items():
                facts = [venue[slot]] if isinstance(venue[slot], str) else venue[slot]
                assert {fact.lower() for fact in facts} & set(allowed.split("|"))
        case "wish":
            status, words = expected.split(" ", 1)
            assert [w["status"] for w in reply["wishes"] if words in w["words"]] == [status]
        case "says":
            assert expected.format_map(venue).lower() in text.lower()
        case "writes":
            assert expected in text
        case "never":
            assert expected.lower() not in text.lower()
        case "offers":
            check_offer(expected, venue["name"], replies[:-1])
        case "done":
            assert reply["done"] == (expected == "yes")
        case _:
            raise AssertionError(f"There is no check called {kind!r}")


def check_offer(expected, name, earlier):
    offered = [reply["venue"]["name"] for reply in earlier if reply.get("venue")]
    acts = [act for reply in earlier for act in reply["acts"]]
    listed = [act["value"] for act in acts if act.get("slot") == "match-list"]
    if expected == "another":
        assert name != offered[-1]
    elif expected.startswith("listed"):
        assert name == listed[int(expected[-1]) - 1]
    else:
        assert name == {"same": offered[-1], "the first": offered[0]}[expected]


@pytest.mark.parametrize(("town", "lines"), list(transcripts()))
def test_transcript(two_towns, town, lines):
    # The handcrafted policy's questions can be foreseen; a trained one's may change.
    opening, replies = {"town": town, "policy": "handcrafted", "seed": 0}, []
    for line in filter(None, lines):
        if line.startswith(">"):
            where = {"dialogue_id": replies[0]["dialogue_id"]} if replies else opening
            turn = where | {"text": line[1:].strip(), "include": ["belief"]}
            replies.append(
                two_towns.operator.post("/v1/turns", json=turn).raise_for_status().json()
            )
            print(line, "\n ", replies[-1]["text"])
            assert replies[-1]["done"] or replies[-1]["suggestions"]
        else:
            kind, _, expected = line.partition(":")
            check(kind, expected.strip(), replies)
    texts = [reply["text"] for reply in replies]
    assert not any(a == b == c for a, b, c in zip(texts, texts[1:], texts[2:], strict=False))
