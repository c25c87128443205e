"""Measures answers from notes: reviews, FAQs and their near misses, searches, and scale.

python -m benchmarks.notes DATA_FOLDER [reviews] [faqs] [dialogues] [searches] [scale]

The first two put questions to the matcher as the parser hands them on. The others use a server.
"""

import argparse
import json
import random
import re
import time
from pathlib import Path

from app.fitting.notes.examples import by_venue
from app.fitting.notes.speaking import spoken
from app.fitting.notes.topics import is_held_out, read_lines, topics, topics_of
from benchmarks.harness import Caller, Clock, header, row, running
from benchmarks.towns import made_up
from cicerone import Turn
from simulator.visitors.speaking_noise import mishear
from tourist_db.notes import finding
from tourist_db.notes.note import Note
from tourist_db.notes.notebook import Notebook
from tourist_db.notes.passages import embed
from tourist_db.town import Town
from tourist_db.venue import Venue

WORD_ERROR = 0.15
FACILITIES = {
    "hotel": {"a gym": "gym", "a swimming pool": "pool", "a spa": "spa", "a lift": "lift"}
    | {"luggage storage": "luggage", "a concierge": "concierge", "room service": "room-service"},
    "restaurant": {"high chairs": "high-chairs", "live music": "music", "takeaway": "takeaway"},
}
"""What is searched for, and the topic of the FAQs that speak of it."""
DENIAL = re.compile(r"\b(no|not|cannot|unavailable|unfortunately|sorry)\b|n't", re.IGNORECASE)
"""The judge of a FAQ's answer, which owes nothing to the product's own reading."""
SEARCHES = 200


def ask(name, notes, heard):
    """The note that is quoted first at a venue which has these, or None."""
    venue = Venue(1, {"name": name, "type": "place"})
    town = Town("town", [venue])
    town.notes = notes if isinstance(notes, Notebook) else Notebook(notes)
    quotes = finding.about_venue(town, venue, heard)
    return quotes[0].note if quotes else None


def share(results):
    return f"{sum(results) / len(results):.1%}"


def reviews(data):
    faqs, opinions = by_venue(data, "cambridge_faqs"), by_venue(data, "cambridge_reviews")
    asked = read_lines(data, "questions/reviews_dev")
    header(
        "Notes",
        "Questions",
        "A relevant review first",
        "At unfitted venues",
        "A FAQ",
        "Nothing",
        "Another review, if removed",
    )
    for label, others in (("Reviews", {}), ("Reviews and FAQs", faqs)):
        books = {name: Notebook([*own, *others.get(name, ())]) for name, own in opinions.items()}
        found = [ask(line["venue"], books[line["venue"]], {line["text"]: 1}) for line in asked]
        right = [bool(n) and n.ref in line["refs"] for n, line in zip(found, asked, strict=True)]
        unfitted = [ok for ok, line in zip(right, asked, strict=True) if is_held_out(line["venue"])]
        kinds = [note and note.kind for note in found]
        others = (share([kind == wanted for kind in kinds]) for wanted in ("faq", None))
        rest = [[n for n in opinions[q["venue"]] if n.ref not in q["refs"]] for q in asked[::4]]
        instead = [
            bool(ask(q["venue"], own, {q["text"]: 1}))
            for q, own in zip(asked[::4], rest, strict=True)
        ]
        row(label, len(asked), share(right), share(unfitted), *others, share(instead))


def labelled_venues(data):
    """The unfitted Cambridge venues, and one for each kind of place of the written FAQs.

    Each is a name and its notes, with the topics that every note touches on.
    """
    public = [
        (name, {note: topics_of(note.question, name) for note in embed(notes, [name] * len(notes))})
        for name, notes in by_venue(data, "cambridge_faqs").items()
        if is_held_out(name)
    ]
    written = []
    for place in ("hotel", "restaurant", "sight", "town"):
        own = [topic for topic in topics() if place in topic.places]
        notes = embed([Note(t.name, 1, "faq", t.question, t.answer) for t in own], [""] * len(own))
        written.append(("Alder Court", {note: [t] for note, t in zip(notes, own, strict=True)}))
    return public, written


def faqs(data):
    rng, (public, written) = random.Random(1), labelled_venues(data)
    held_out = [(topic, question) for topic in topics() for question in topic.held_out]
    turns = [
        line["text"] for line in read_lines(data, "questions/turns_dev") if line["beyond_slots"]
    ]
    crowd = [
        (topics_of(text)[0], text)
        for text in rng.sample(turns, 600)
        if len({t.family for t in topics_of(text)}) == 1
        and not re.search("train|taxi|station", text)
    ]
    channels = {
        "Typed": lambda text, _: {text: 1},
        "N-best list": lambda text, _: {
            e.text: e.confidence for e in mishear(text, rng, WORD_ERROR)
        },
        "Rambling, one guess": lambda text, name: {spoken(text, name, rng): 1},
    }
    header("Questions", "Count", "Input", "The right note", "A wrong one", "Another, if removed")
    for label, questions in (("Model-written", held_out), ("Crowd workers'", crowd)):
        for channel, hear in channels.items():
            right, wrong, in_its_place = [], [], []
            for topic, question in questions:
                having = [
                    [v for v in group if [topic] in (t[:1] for t in v[1].values())]
                    for group in (public, written)
                ]
                name, notes = rng.choice(having[0] or having[1])
                heard = hear(question, name)
                rest = [n for n, own in notes.items() if all(t.family != topic.family for t in own)]
                note = ask(name, list(notes), heard)
                right.append(note is not None and note not in rest)
                wrong.append(note in rest)
                in_its_place.append(ask(name, rest, heard) is not None)
            row(label, len(questions), channel, share(right), share(wrong), share(in_its_place))


def dialogues(data):
    """The same questions in words, through the parser, once their venue has been named."""
    rng, (public, _) = random.Random(1), labelled_venues(data)
    asked = {"Reviews": [], "FAQs, typed": [], "FAQs, rambling": []}
    for line in read_lines(data, "questions/reviews_dev"):
        asked["Reviews"].append((line["venue"], {"text": line["text"]}, line["refs"]))
    for topic in topics():
        having = [venue for venue in public if [topic] in (own[:1] for own in venue[1].values())]
        for question in topic.held_out * 2 if having else ():
            name, notes = rng.choice(having)
            refs = [n.ref for n, own in notes.items() if any(t.family == topic.family for t in own)]
            asked["FAQs, typed"].append((name, {"text": question}, refs))
            asked["FAQs, rambling"].append(
                (name, {"asr": [{"text": spoken(question, name, rng)}]}, refs)
            )
    header("Questions", "Count", "The right note", "Another note", "A field", "Neither")
    with running(data, ["cambridge"], worker=False) as server:
        caller = Caller(server.port)
        for file in ("faqs", "reviews"):
            server.client.notes.add("cambridge", read_lines(data, f"notes/cambridge_{file}"))
        for label, questions in asked.items():
            outcomes = [_outcome(caller, *question) for question in questions]
            kinds = ("right", "other", "field", "neither")
            row(label, len(outcomes), *(share([o == kind for o in outcomes]) for kind in kinds))


def _outcome(caller, name, said, refs):
    acts = [{"act": "inform", "slot": "name", "value": name}, {"act": "request", "slot": "area"}]
    first = json.loads(caller.send("/v1/turns", {"town": "cambridge", "slu": [{"acts": acts}]}))
    reply = json.loads(caller.send("/v1/turns", {"dialogue_id": first["dialogue_id"], **said}))
    if reply.get("sources"):
        return "right" if reply["sources"][0]["ref"] in refs else "other"
    told = [act.get("value") for act in reply["acts"] if act["act"] == "inform"]
    return "field" if set(told) - {"unknown"} and reply["venue"] == first["venue"] else "neither"


def searches(data):
    rng, notes = random.Random(1), read_lines(data, "notes/cambridge_faqs")
    denied = {
        (note["venue"].lower(), topic.name)
        for note in notes
        for topic in topics_of(note["question"], note["venue"])[:1]
        if DENIAL.search(note["text"])
    }
    with running(data, ["cambridge"], worker=False) as server:
        client, offers, wrong = server.client, 0, []
        client.notes.add("cambridge", notes)
        for _ in range(SEARCHES):
            kind = rng.choice(list(FACILITIES))
            words, topic = rng.choice(list(FACILITIES[kind].items()))
            price = rng.choice(["", "", "cheap ", "moderately priced ", "expensive "])
            area = rng.choice(
                ["", "", *(f" in the {a}" for a in ("north", "centre", "west", "east"))]
            )
            text = f"I'm looking for a {price}{kind}{area} with {words}"
            reply = client.turn(Turn(town="cambridge", text=text))
            for follow_up in ("anything else?", "anything else?", None):
                if any(act.act == "request" for act in reply.acts):
                    reply = client.say("I don't mind", after=reply)
                for name in (act.value for act in reply.acts if act.act == "offer"):
                    offers += 1
                    wrong += [f"{text}: {reply.text}"] * ((name.lower(), topic) in denied)
                reply = follow_up and client.say(follow_up, after=reply)
    header("Searches", "Offers", "Of a venue whose FAQ denies it")
    row(SEARCHES, offers, len(wrong))
    print(*wrong[:5], sep="\n")


def scale(data):
    """Cambridge's notes, dealt out again and again to made-up venues, each time with new words."""
    rng = random.Random(1)
    shelves = list(by_venue(data, "cambridge_faqs").items())
    opinions = by_venue(data, "cambridge_reviews")
    venues = list({venue["name"]: venue for venue in made_up(400)}.values())
    notes = [
        {"ref": f"{venue['id']}-{note.ref}", "venue": venue["name"], "kind": note.kind}
        | {"question": note.question, "text": f"{note.text} Updated in week {venue['id']}."}
        for venue, (name, own) in zip(venues, shelves * 3, strict=False)
        for note in [*own, *opinions.get(name, ())]
    ]
    questions = [question for topic in topics() for question in topic.fitted]
    header("Notes", "Import, s", "Its CPU, s", "A question, CPU ms", "An edit, s")
    with running(worker=False) as server:
        caller, file = Caller(server.port), Path(server.folder, "venues.json")
        file.write_text(json.dumps(venues))
        for count in (10_000, 100):
            town, some = f"of {count}", notes[:count]
            server.client.towns.import_files(town, [file])
            with Clock(server.process.pid) as importing:
                for start in range(0, count, 1000):
                    assert not server.client.notes.add(town, some[start : start + 1000]).skipped
            for _ in range(2):  # the first round leaves both towns with the questions' terms
                with Clock(server.process.pid) as asking:
                    for question in questions:
                        acts = [
                            {"act": "inform", "slot": "name", "value": rng.choice(some)["venue"]}
                        ]
                        acts.append({"act": "request", "slot": "question", "value": question})
                        caller.send("/v1/turns", {"town": town, "slu": [{"acts": acts}]})
            start = time.perf_counter()
            server.client.notes.change(town, some[0]["ref"], {"text": "No longer."})
            edit, turn = time.perf_counter() - start, 1000 * asking.cpu / len(questions)
            row(f"{count:,}", *(f"{n:.2f}" for n in (importing.wall, importing.cpu, turn, edit)))


def main():
    measures = {
        measure.__name__: measure for measure in (reviews, faqs, dialogues, searches, scale)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("measures", nargs="*", choices=measures)
    arguments = parser.parse_args()
    for name in arguments.measures or measures:
        measures[name](arguments.data)


if __name__ == "__main__":
    main()
