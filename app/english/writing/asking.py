"""The guide's questions. One that has to be asked again is worded anew, with more help."""

from collections.abc import Sequence

from app.dialogue.situation import Situation
from app.english.glossary import glossary
from app.english.writing import suggestions
from app.english.writing.wording import (
    KIND_SLOTS,
    amenity,
    join,
    label,
    noun_phrase,
    quality,
    title,
    vary,
    with_article,
    word,
)
from cicerone.acts import DONTCARE, Act

QUESTIONS = {
    "type": ("What kind of place are you looking for?", "What sort of place shall I look for?"),
    "category": ("What would you like to see?", "What sort of place interests you?"),
    "area": ("Which part of town would you like?", "Where in town should it be?"),
    "food": ("What kind of food would you like?", "What do you feel like eating?"),
    "drinks": ("What would you like to drink?", "Which drinks should it serve?"),
    "pricerange": ("What price range do you have in mind?", "How much would you like to spend?"),
    "stars": ("How many stars should it have?", "What star rating would you like?"),
}


def ask(now: Situation, request: Act, attempt: int) -> str:
    slot = request.slot or ""
    if now.town.ontology.is_yes_no(slot):
        thing = amenity(slot)
        return vary(
            attempt,
            f"Do you need {thing}?",
            f'Should it have {thing}? You can say "yes" or "I don\'t mind".',
            f'If it must have {thing}, say "yes". If not, say "I don\'t mind".',
        )
    first, second = QUESTIONS.get(slot) or (
        f"Which {label(slot)} would you like?",
        f"Do you have {with_article(label(slot))} in mind?",
    )
    if not attempt:
        return first
    values = [word(slot, value) for value in suggestions.choices(now, slot)]
    examples = join([with_article(v) for v in values] if slot in KIND_SLOTS else values, "or")
    return vary(
        attempt - 1,
        f"{second} For example, {examples}.",
        f'You can answer with just {examples}, or say "I don\'t mind".',
        f"{first} I could look for {examples}.",
    )


def wanted(act: Act) -> str:
    slot, want = act.slot or "", act.value or ""
    if want == DONTCARE:
        either = glossary().is_amenity(slot)
        return f"somewhere with or without {amenity(slot)}" if either else f"any {label(slot)}"
    if slot == "name":
        return title(want)
    if slot in (*KIND_SLOTS, "stars"):
        return with_article(noun_phrase({slot: [want]}, "or"))
    words = quality(slot, [want])
    return words.removeprefix("serving ") if slot == "food" else f"somewhere {words}"


def confirm(act: Act, attempt: int) -> str:
    if act.value == DONTCARE and not attempt:
        return f"So you don't mind about the {label(act.slot or '')}, is that right?"
    want = wanted(act)
    return vary(
        attempt,
        f"You'd like {want}, is that right?",
        f'Shall I look for {want}? Please say "yes" or "no".',
        f'I heard {want}. Say "yes" if that is right, or tell me what you would like instead.',
    )


def select(acts: Sequence[Act], attempt: int) -> str:
    first, second = (wanted(act) for act in acts)
    return vary(
        attempt,
        f"Would you like {first} or {second}?",
        f"Sorry, which was it: {first}, or {second}?",
        f'Please choose one: say "{first}" or "{second}".',
    )


def ask_repeat(now: Situation, attempt: int) -> str:
    if not attempt:
        return "Sorry, I didn't catch that. Could you say it again?"
    example = "what's the address?" if now.venue and attempt % 2 else suggestions.example(now)
    return vary(
        attempt - 1,
        f"I'm sorry, I still don't follow. You could say, for example, \"{example}\"",
        f'Let\'s try a few simple words, such as "{example}"',
        f'I\'m having trouble understanding. Say "help", or try something like "{example}"',
    ) + ("" if example.endswith("?") else ".")
