"""Labelled dialogues, in the form that `POST /v1/track` takes, as datasets."""

import copy
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

from app.dialogue.belief.prompt import Prompt
from app.dialogue.state import DialogueState
from app.fitting.language.examples import Dataset, Example
from app.turns.replay import note_system_turn
from app.understanding.choices import Meaning
from app.understanding.mentions import REFERENCE
from cicerone.acts import DONTCARE, MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE, THIS, Act, canonical
from cicerone.corpus import labelled_slots
from cicerone.wire.dialogues import CorpusDialogue, CorpusTurn, Label
from cicerone.wire.turns import ScoredText, Utterance
from tourist_db.town import Town
from tourist_db.venue import Venue

CUES = {
    name: re.compile(pattern)
    for name, pattern in {
        "hello": r"\b(hello|hi|hey|good (morning|afternoon|evening)|greetings)\b",
        "thankyou": r"thank|cheers|appreciate",
        "bye": r"bye|\b(all|day|no|set)\b|\bit\W*($|thank|for)|everything|night|nothing",
        "affirm": r"\b(ye|sure|ok|right|correct|fine|good|great|please do|work|perfect)",
        "ack": r"^\W*(ok|okay|right|alright|all right|great|good|fine|i see)\W*$",
        "negate": r"\b(no|nope|nah|not really|wrong)\b",
        "reqalts": r"else|other|about|different|instead|more|altern|next|try",
        "reqmore": r"\bmore\b|info|detail",
        "repeat": r"repeat|again|pardon",
        "restart": r"start|reset",
        "help": r"^\W*(\w+\W+){0,4}help\W*(\w+\W*){0,2}$",
        MATCH_COUNT: r"how many",
        MATCH_LIST: r"list|\ball\b|options|names|choices|which",
        "deny": r"\b(not|no|but|other than|except|besides|instead)\b|n'?t\b",
        "confirm": r"\b(is|are|does|do) (it|that|this|they|the|either|any of)\b|whether|\bif\b",
    }.items()
}
"""Corpora leave some acts unlabelled. Without its cue, such an act surely wasn't made."""
PLAIN_CUES = {"bye": re.compile(r"\b(good ?)?bye\b"), "thankyou": re.compile(r"\bthank")}


def datasets(dialogues: Sequence[CorpusDialogue], rng: random.Random) -> list[Dataset]:
    town = town_of(dialogues)
    # Where a corpus has `deny` at all, it labels too few of the refusals to rule any out.
    labelled = {act.act for _, label in _labelled(dialogues) for act in label.acts} - {"deny"}
    labelled |= {"name"} & set(labelled_slots(dialogues))
    recorded = [list(_examples(dialogue, town, labelled)) for dialogue in dialogues]
    whole = all(turn.label for dialogue in dialogues for turn in dialogue.turns)
    whole = whole and any(label.goal for _, label in _labelled(dialogues))
    spoken = [example for examples in recorded for example in examples if example.said.asr]
    transcripts = {
        (e.said.text, e.state.last_acts[0][:2] if e.state.last_acts else None): e
        for e in spoken
        if e.said.text
    }
    return [
        Dataset(town, recorded, 1.0 if spoken else 2.0, tracked=whole),
        Dataset(
            town,
            [[_live(e, Utterance(asr=_thinned(e.said.asr, rng)))] for e in spoken],
            0.5,
            support=0,
        ),
        Dataset(
            town,
            [[_live(e, Utterance(text=e.said.text))] for e in transcripts.values()],
            0.5,
            support=0.5,
        ),
    ]


def town_of(dialogues: Sequence[CorpusDialogue]) -> Town:
    """As much of the town as the labels and the system's offers reveal."""
    values: dict[str, set[str]] = defaultdict(set)
    facts: dict[str, dict[str, str | list[str]]] = {}
    for turn, label in _labelled(dialogues):
        stated = [(a.slot, a.value) for a in label.acts if a.act in ("inform", "deny", "confirm")]
        for slot, value in (*label.goal.items(), *stated):
            if slot and value and slot != THIS and value != DONTCARE:
                values[slot].add(canonical(value))
        told = {
            act.slot: act.value
            for act in turn.system.acts
            if act.act in ("offer", "inform") and act.slot and act.value
        }
        if "name" in told:
            facts.setdefault(told["name"], {}).update(told)
    for name in sorted(values.pop("name", ())):
        facts.setdefault(name, {"name": name})
    venues = [Venue(n, {"type": "restaurant"} | known) for n, known in enumerate(facts.values())]
    return Town("", venues, {slot: sorted(known) for slot, known in values.items()})


def silent_on(text: str, labelled: set[str]) -> Callable[[Meaning], bool]:
    """The meanings that a corpus with labels for just these acts can't rule out for a sentence."""
    text = text.lower()

    def unlabelled(meaning: Meaning) -> bool:
        act, slot, values = meaning
        if slot in (MATCH_COUNT, MATCH_LIST):
            return bool(CUES[slot].search(text))
        if slot == "name":
            return act != "request" and "name" not in labelled
        if slot == OUT_OF_SCOPE or (values and values[0].startswith(REFERENCE)):
            return True
        if slot in ("type", "category", THIS) and act == "inform":
            return True
        return act not in labelled and act in CUES and bool(CUES[act].search(text))

    return unlabelled


def plain_acts(text: str) -> set[Act]:
    return {Act(act) for act, cue in PLAIN_CUES.items() if cue.search(text.lower())}


def _labelled(dialogues: Sequence[CorpusDialogue]) -> Iterator[tuple[CorpusTurn, Label]]:
    return ((turn, turn.label) for d in dialogues for turn in d.turns if turn.label)


def _examples(dialogue: CorpusDialogue, town: Town, labelled: set[str]) -> Iterator[Example]:
    state = DialogueState("", "")
    before: dict[str, str] = {}
    for turn in dialogue.turns:
        note_system_turn(state, town, turn.system)
        if turn.label is None:
            continue
        asked = Prompt(*state.last_acts).asked or THIS
        acts = {Act("request", slot) for slot in turn.label.requested}
        for act in turn.label.acts:
            slot = asked if act.slot == THIS else act.slot
            acts.add(Act(act.act, slot, act.value and canonical(act.value)))
        text = turn.text or (turn.asr[0].text if turn.asr else "")
        acts |= {act for act in plain_acts(text) if act.act not in labelled}
        goal = {slot: canonical(value) for slot, value in turn.label.goal.items()}
        if "inform" not in labelled:
            acts |= {Act("inform", *stated) for stated in goal.items() - before.items()}
        before = goal
        said = Utterance(text=turn.text, asr=turn.asr)
        unlabelled = silent_on(text, labelled)
        yield Example(said, copy.copy(state), acts, turn.system.text, goal, unlabelled)


def _live(example: Example, said: Utterance) -> Example:
    """The turn as if this system had held the dialogue."""
    state = copy.copy(example.state)
    state.last_action = "any"

    def unlabelled(meaning: Meaning) -> bool:
        # Callers who never ask for a venue by name are no guide to visitors who do.
        return meaning[:2] == ("inform", "name") or example.unlabelled(meaning)

    return Example(said, state, example.acts, unlabelled=unlabelled)


def _thinned(entries: list[ScoredText] | None, rng: random.Random) -> list[ScoredText]:
    """A shorter list from a worse recogniser, which shows more of how values are misheard."""
    entries = entries or []
    kept = rng.sample(entries, min(len(entries), rng.randint(2, 6)))
    lost = sum(e.confidence for e in entries) / (sum(e.confidence for e in kept) or 1.0)
    return [ScoredText(entry.text, entry.confidence * lost) for entry in kept]
