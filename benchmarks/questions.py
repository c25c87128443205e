"""Whether questions keep their venue, and off-topic requests get none, through HTTP.

    python -m benchmarks.questions FOLDER [--show]

FOLDER is that of the public data. Neither set of sentences was fitted on.
"""

import argparse
import json
import random
from pathlib import Path

from app.english.words import bare
from app.fitting.tagger.public import CLINC_IN_SCOPE, HELD_OUT_EVERY, lines
from benchmarks.harness import header, row, running

OPENINGS = (
    "a cheap guesthouse in the north with parking",
    "an expensive Indian restaurant in the west",
    "a moderate 4 star guesthouse in the south",
    "a cheap Italian restaurant in the centre",
)
LODGING_WORDS = {"hotel", "guesthouse", "guest", "room", "rooms", "stay", "check"}
LOST = {"repeat", "request", "reqmore"}
BATCH = 200


def send(server, turns):
    replies = []
    for start in range(0, len(turns), BATCH):
        sent = server.operator.post("/v1/turns", json=turns[start : start + BATCH], timeout=120)
        replies += sent.raise_for_status().json()
    return replies


def venue_names(data):
    """Each name, and its first two words, since people shorten them."""
    files = (data / "venues" / "cambridge").glob("*_db.json")
    names = [bare(venue["name"]) for file in files for venue in json.loads(file.read_bytes())]
    names = [name[1:] if name[0] == "the" else name for name in names]
    return {f" {' '.join(name[:length])} " for name in names for length in (2, 9)}


def questions(server, data, show):
    names = venue_names(data)
    turns = lines(data / "questions" / "turns_dev.jsonl.gz")
    asked = [turn["text"] for turn in turns if turn["beyond_slots"]]
    asked = [text for text in asked if not any(n in f" {' '.join(bare(text))} " for n in names)]
    rng = random.Random(0)
    openings = []
    for text in asked:
        words = set(bare(text))
        suited = OPENINGS[1::2] if "restaurant" in words else OPENINGS
        openings.append(rng.choice(OPENINGS[::2] if words & LODGING_WORDS else suited))
    offers = send(server, [{"town": "cambridge", "text": text} for text in openings])
    pairs = [(offer, text) for offer, text in zip(offers, asked, strict=True) if offer["venue"]]
    replies = send(server, [{"dialogue_id": o["dialogue_id"], "text": text} for o, text in pairs])
    kept = 0
    for (offer, text), reply in zip(pairs, replies, strict=True):
        acts = {act["act"] for act in reply["acts"]}
        good = reply["venue"] == offer["venue"] and not acts & LOST and not reply["done"]
        kept += good
        if show and not good:
            print(f"> {text}\n  {reply['text']}")
    row("Questions beyond slots that keep the venue", len(pairs), f"{kept / len(pairs):.3f}")


def off_topic(server, data, show):
    requests = lines(data / "questions" / "clinc_train.jsonl.gz")[::HELD_OUT_EVERY]
    texts = [each["text"] for each in requests if each["intent"] not in CLINC_IN_SCOPE]
    replies = send(server, [{"town": "cambridge", "text": text} for text in texts])
    offered = [(text, r) for text, r in zip(texts, replies, strict=True) if r["venue"]]
    for text, reply in offered if show else ():
        print(f"> {text}\n  {reply['text']}")
    row("Off-topic requests that get a venue", len(texts), f"{len(offered) / len(texts):.3f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print each failure")
    given = parser.parse_args()
    with running(given.data, ("cambridge",), worker=False) as server:
        header("Measure", "Turns", "Share")
        questions(server, given.data, given.show)
        off_topic(server, given.data, given.show)


if __name__ == "__main__":
    main()
