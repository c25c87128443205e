"""A simulated visitor's acts as words, for any town.

The language model is never fitted on these sentences, so that evaluating on them means something.
"""

import random
from collections import defaultdict
from collections.abc import Sequence

from cicerone.acts import DONTCARE, MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE, THIS, Act, canonical

PLAIN = {
    "hello": ("hello", "hi", "hi there", "good afternoon"),
    "affirm": ("yes", "yeah", "yes, that's right", "correct", "yes please"),
    "negate": ("no", "nope", "no, that's wrong"),
    "ack": ("okay", "all right", "I see"),
    "reqalts": ("is there anything else", "what else is there", "could you suggest another one"),
    "reqmore": ("tell me more", "could you tell me more about it"),
    "repeat": ("could you repeat that", "say that again please", "pardon"),
    "restart": ("let's start over", "can we start again"),
    "help": ("help", "what can I say"),
    "thankyou": ("thank you", "thanks", "thanks a lot"),
    "bye": ("goodbye", "bye", "that's all, goodbye"),
}
OPENING_ACTS = ("hello", "affirm", "negate", "ack", "restart")
WISHES = (
    "I'm looking for {}", "I'd like {}", "I need {}", "can you find me {}", "we're after {}",
    "{} please", "do you know of {}", "I'm hoping to find {}", "{}",
)  # fmt: skip
QUESTIONS = ("what's {}", "could I have {}", "can you tell me {}", "I need {}", "{} please")
INDIFFERENCE = ("I don't mind about the {}", "any {} will do", "the {} doesn't matter")
ANYTHING = ("I don't mind", "I don't care", "it doesn't matter", "any will do", "no preference")
LABELS = {
    "phone": ("phone number", "telephone number"),
    "postcode": ("postcode", "postal code"),
    "pricerange": ("price range", "price"),
    "area": ("area", "part of town"),
    "food": ("kind of food", "cuisine"),
    "stars": ("star rating", "number of stars"),
    "type": ("kind of place",),
}
ADJECTIVES = {"pricerange": "{}", "stars": "{} star", "food": "{}"}
COMPASS = frozenset({"centre", "north", "south", "east", "west"})


def speak(acts: Sequence[Act], rng: random.Random) -> str:
    """One way of saying these acts; empty for none."""
    given: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for act in acts:
        kind = "indifferent" if act.value == DONTCARE else act.act
        given[kind][act.slot or THIS].append(canonical(act.value or "").replace("_", " "))
    parts = [rng.choice(PLAIN[name]) for name in OPENING_ACTS if name in given]
    parts += [f"not {_bare(s, values, rng)}" for s, values in given.get("deny", {}).items()]
    if "inform" in given:
        parts.append(_wish(dict(given["inform"]), rng))
    for slot in given.get("indifferent", ()):
        template = rng.choice(ANYTHING if slot == THIS else INDIFFERENCE)
        parts.append(template.format(_label(slot, rng)))
    parts += [_check(slot, values, rng) for slot, values in given.get("confirm", {}).items()]
    parts += _questions(given.get("request", {}), rng)
    parts += [rng.choice(PLAIN[n]) for n in PLAIN if n in given and n not in OPENING_ACTS]
    return ", ".join(parts)


def _label(slot: str, rng: random.Random) -> str:
    return rng.choice(LABELS.get(slot, (slot.replace("_", " ").removeprefix("has"),)))


def _quality(slot: str, values: list[str], rng: random.Random) -> str:
    """What follows "a place"."""
    value = " or ".join(values)
    if value in ("yes", "no"):
        return f"{'with' if value == 'yes' else 'without'} {_label(slot, rng)}"
    if slot == "area" and values[0] in COMPASS:
        return rng.choice(("in the {}", "in the {} of town", "in the {} part of town")).format(
            value
        )
    known = {
        "area": "in {}", "food": "serving {} food", "drinks": "that serves {}", "near": "near {}",
        "pricerange": "in the {} price range", "stars": "with {} stars", "name": "called {}",
        "open": "that is open {}", "wish": "that is {}",
    }  # fmt: skip
    return known[slot].format(value) if slot in known else f"with {value} as {_label(slot, rng)}"


def _bare(slot: str, values: list[str], rng: random.Random) -> str:
    """A value as said on its own."""
    if slot == "stars":
        return f"{' or '.join(values)} stars"
    return _quality(slot, values, rng) if values[0] in ("yes", "no") else " or ".join(values)


def _wish(wanted: dict[str, list[str]], rng: random.Random) -> str:
    if len(wanted) == 1 and rng.random() < 0.4:
        return _bare(*next(iter(wanted.items())), rng)
    if wanted.keys() == {"name"}:
        return rng.choice(WISHES).format(wanted["name"][0])
    kinds = [" or ".join(wanted.pop(slot)) for slot in ("category", "type") if slot in wanted]
    before = [
        form.format(" or ".join(wanted.pop(slot)))
        for slot, form in ADJECTIVES.items()
        if slot in wanted and rng.random() < 0.6
    ]
    after = [_quality(slot, values, rng) for slot, values in wanted.items()]
    rng.shuffle(after)
    noun = " ".join([*before, *(kinds or ["place"]), *after])
    return rng.choice(WISHES).format(f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}")


def _check(slot: str, values: list[str], rng: random.Random) -> str:
    if values[0] in ("yes", "no"):
        return f"does it have {_label(slot, rng)}"
    if slot in ("type", "category"):
        return f"is it a {values[0]}"
    return f"is it {_quality(slot, values, rng).removeprefix('that is ')}".replace(
        "is it that serves", "does it serve"
    )


def _questions(asked: dict[str, list[str]], rng: random.Random) -> list[str]:
    fixed = {
        MATCH_COUNT: "how many are there",
        MATCH_LIST: "could you list them",
        OUT_OF_SCOPE: f"can you help with the {''.join(asked.get(OUT_OF_SCOPE, []))}",
    }
    fixed["question"] = "".join(asked.get("question", []))
    facts = [f"the {_label(slot, rng)}" for slot in asked if slot not in fixed]
    parts = [rng.choice(QUESTIONS).format(" and ".join(facts))] if facts else []
    return parts + [fixed[slot] for slot in asked if slot in fixed]
