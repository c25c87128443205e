"""MultiWOZ's turns about hotels, attractions and restaurants, from ConvLab's form of the corpus."""

import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from app.dialogue.state import DialogueState, Errand, PlainAct
from app.fitting.language.corpora import CUES, plain_acts, silent_on
from app.fitting.language.examples import Dataset, Example
from app.understanding.choices import Meaning
from cicerone.acts import DONTCARE, Act
from cicerone.errors import Invalid
from cicerone.wire.turns import Utterance
from tourist_db.town import Town
from tourist_db.venue import Venue

Dialogue = list[dict[str, Any]]
"""The visitor's and the clerk's turns by turns. The clerk's carry the state."""

HELD_OUT = 200
DOMAINS = ("hotel", "attraction", "restaurant")
SLOTS = {
    "Addr": "address", "Post": "postcode", "Phone": "phone", "Fee": "entrance fee", "Area": "area",
    "Price": "pricerange", "Food": "food", "Type": "type", "Stars": "stars", "Name": "name",
    "Internet": "internet", "Parking": "parking",
}  # fmt: skip
SPELLINGS = {"free": "yes", "dont care": DONTCARE, "do n't care": DONTCARE, "center": "centre"}
REQUEST_CUE = re.compile(r"\?|what|tell|give|need the|know|get|provide|have the")


def read(path: Path) -> tuple[list[Dialogue], list[Dialogue]]:
    """The dialogues to fit on, and those kept out: of the ones that open with a hotel or an
    attraction, every second."""
    try:
        with zipfile.ZipFile(path) as archive:
            corpus = json.loads(archive.read(archive.namelist()[0]))
        dialogues = {key: dialogue["log"] for key, dialogue in corpus.items()}
        held_out = [key for key, log in dialogues.items() if _opens_on_topic(log)][::2][:HELD_OUT]
    except (zipfile.BadZipFile, ValueError, LookupError, TypeError, AttributeError) as error:
        raise Invalid(f"{path} is not MultiWOZ in ConvLab's form: {error!r}") from error
    fitting = [log for key, log in dialogues.items() if key not in held_out]
    return fitting, [dialogues[key] for key in held_out]


def constraints(
    turn: dict[str, Any], domains: tuple[str, ...] = DOMAINS
) -> set[tuple[str, str, str]]:
    """The domain, slot and value of each constraint in a clerk's turn."""
    return {
        (domain, slot, SPELLINGS.get(value, value))
        for domain in domains
        for slot, value in turn["metadata"][domain]["semi"].items()
        if value not in ("", "not mentioned", "none")
    }


def _opens_on_topic(log: Dialogue) -> bool:
    acts = any(act.startswith(("Hotel", "Attraction")) for act in log[0]["dialog_act"])
    return acts or any(
        value not in ("", "not mentioned")
        for domain in DOMAINS[:2]
        for value in log[1]["metadata"][domain]["semi"].values()
    )


def dataset(dialogues: list[Dialogue]) -> Dataset:
    seen = Counter(found for log in dialogues for found in constraints(log[-1]))
    usual = sorted(found for found, count in seen.items() if count > 1 and found[2] != DONTCARE)
    venues = [
        Venue(number, {"name": value, "type": domain})
        for number, (domain, slot, value) in enumerate(usual)
        if slot == "name"
    ]
    values: dict[str, list[str]] = {}
    for _, slot, value in usual:
        values.setdefault(slot, []).append(value)
    examples = [[example] for log in dialogues for example in _examples(log)]
    return Dataset(Town("cambridge", venues, values), examples, 0.7)


def _examples(log: Dialogue) -> Iterator[Example]:
    before: set[tuple[str, str, str]] = set()
    for number in range(0, len(log) - 1, 2):
        turn, after = log[number], constraints(log[number + 1])
        changed, before = after - before, after
        topics = {act.partition("-")[0].lower() for act in turn["dialog_act"]}
        if topics and topics <= {*DOMAINS, "general"}:
            ever = {found[1:] for later in log[number + 1 :: 2] for found in constraints(later)}
            state = _state(log[number - 1] if number else {"dialog_act": {}})
            yield _example(turn, state, {found[1:] for found in changed}, ever)


def _example(
    turn: dict[str, Any],
    state: DialogueState,
    changed: set[tuple[str, str]],
    ever: set[tuple[str, str]],
) -> Example:
    """The labels are noisy, so only what the acts and the states agree on is taken as sure."""
    text = turn["text"].lower()
    annotated = {(kind, slot, SPELLINGS.get(value, value)) for kind, slot, value in _acts(turn)}
    asks = bool(CUES["confirm"].search(text))
    acts = plain_acts(text) | {
        Act("request", slot) for kind, slot, _ in annotated if kind == "Request"
    }
    for slot, value in changed:
        agreed = ("Inform", slot, value) in annotated and value != "no"
        if agreed and not (asks and state.venue):
            acts.add(Act("inform", slot, value))
    slots = {slot for slot, _ in ever} | {slot for _, slot, _ in annotated}
    silent = silent_on(text, set())

    def unlabelled(meaning: Meaning) -> bool:
        act, slot, values = meaning
        if act == "inform" and slot in ("parking", "internet"):
            return slot in slots
        if act == "inform" and slot == "food" and "name" in slots:
            return True  # The "pizza" of a name that the labels spell otherwise.
        if act == "inform" and values == (DONTCARE,):
            return bool(CUES["deny"].search(text)) or "any" in text
        if act == "inform" and any(
            (slot, value) in ever or ("Inform", slot, value) in annotated for value in values
        ):
            return True
        return silent(meaning) or (
            act == "request"
            and slot[:5] != "match"
            and bool(state.venue and REQUEST_CUE.search(text))
        )

    return Example(Utterance(text=turn["text"]), state, acts, unlabelled=unlabelled)


def _acts(turn: dict[str, Any]) -> Iterator[tuple[str, str, str]]:
    for name, items in turn["dialog_act"].items():
        for slot, value in items:
            if slot in SLOTS:
                yield name.partition("-")[2], SLOTS[slot], value.lower()


def _state(clerk: dict[str, Any]) -> DialogueState:
    acts: list[PlainAct] = []
    for kind, slot, value in _acts(clerk):
        if kind == "Request":
            acts.append(("request", slot, None))
        else:
            act = "canthelp" if kind == "NoOffer" else "offer" if slot == "name" else "inform"
            acts.append((act, slot, value))
    has_venue = bool(clerk["dialog_act"]) and all(act != "request" for act, _, _ in acts)
    return DialogueState(
        "", "", errand=Errand(venue=1 if has_venue else None), last_acts=acts, last_action="any"
    )
