"""Puts together what the two models make of a turn.

The tagger reads one wording in depth, and finds wishes that no list has. The n-gram model reads a
whole N-best list, knows how values are misheard, and sees what the guide has just said. So typed
words go by the tagger, with the n-gram model filling in, and a recogniser's list goes by the n-gram
model, unless the tagger finds more in it than slots and the list's entries agree on those words.
"""

from collections.abc import Sequence

from app.dialogue.belief.observation import LIKELY
from app.understanding.choices import Meaning
from app.understanding.evidence import Entry, Evidence
from app.understanding.language import Interpretation
from app.understanding.mentions import USUAL_SLOTS, Sentence
from app.understanding.scoring import COURTESIES, Chances
from cicerone.acts import (
    DONTCARE,
    IN_OWN_WORDS,
    LANGUAGE,
    MATCH_COUNT,
    MATCH_LIST,
    OUT_OF_SCOPE,
    THIS,
    WISH,
    Act,
)
from tourist_db.vocabulary import ORDER

SURE_OF_A_PHRASE = 0.75
"""Below this, words with nothing marked in them are left to the n-gram model."""
SURE_OF_PLAIN_WORDS = 0.9
SURE_OF_SPEECH = 0.9
"""How sure the tagger must be of a recogniser's words, to be believed over the n-gram model."""
SHORT_SPEECH = 5
"""Fewer words that make no sense are more likely misheard than off the topic."""
AGREED = 0.5
"""The share of a list's confidence that must hold a wish's words."""
_SCORED_SLOTS = frozenset({*USUAL_SLOTS, MATCH_COUNT, MATCH_LIST, THIS, None})


def explains(chances: Chances, sentence: Sentence) -> bool:
    """Whether the n-gram model has made something of every value that a sentence mentions."""
    likely = [meaning for meaning, chance in chances.items() if chance > SURE_OF_PLAIN_WORDS]
    slots = {meaning.slot for meaning in likely} | {"type"}
    return bool(likely) and all(m.slot in slots for m in sentence.mentions if m.values)


def of_typed(
    tags: Interpretation, chances: Chances, evidence: Evidence
) -> tuple[list[Act], Chances]:
    """The tags' acts, and the wants that the n-gram model adds to them or knows better."""
    if not tags.marks_words and tags.confidence < SURE_OF_A_PHRASE:
        return [], chances
    added = filling_in(chances, tags, evidence)
    for meaning, chance in chances.items():
        # Of "Thai or, failing that, Greek", the tags give both.
        own = {act.value for act in tags.acts if (act.act, act.slot) == ("inform", meaning.slot)}
        picks = meaning.act == "inform" and meaning.slot == "food" and set(meaning.values) < own
        if picks and chance > SURE_OF_PLAIN_WORDS and Act("also") not in tags.acts:
            added[meaning] = 1.0
    slots = {meaning.slot for meaning in added}
    acts = [act for act in tags.acts if act.act != "inform" or act.slot not in slots]
    if Act("bye") in acts and chances.get(Meaning("bye"), 0.0) < LIKELY:
        # To hang up on a visitor is worse than to ask whether there is anything else.
        sure = tags.confidence >= SURE_OF_SPEECH and len(evidence.entries[0].sentence.words) > 2
        acts = acts if sure else [Act("ack") if act.act == "bye" else act for act in acts]
    return acts, added


def filling_in(chances: Chances, tags: Interpretation, evidence: Evidence) -> Chances:
    """The wants that the n-gram model has found and that the tags say nothing of."""
    mentions = evidence.entries[0].sentence.mentions
    said = {(m.slot, sense.values) for m in mentions for sense in (m.sense, *m.rivals)}
    settled = {(m.slot, sense.values) for m in tags.settled for sense in (m.sense, *m.rivals)}
    touched = {act.slot for act in tags.acts if act.act != "request"}
    touched |= {"pricerange"} if ORDER in touched else set()
    in_scope = all(act.slot not in (OUT_OF_SCOPE, LANGUAGE, *IN_OWN_WORDS) for act in tags.acts)
    added = {}
    for meaning, chance in chances.items():
        act, slot, values = meaning
        if chance <= LIKELY or act not in ("inform", "deny") or slot in touched:
            continue
        if (slot, values) in said:
            is_free = tags.is_search and (slot, values) not in settled
            holds = is_free and (slot not in ("name", "type") or touched <= {None})
        else:  # no preference, or a value that the guide has just put forward
            holds = in_scope and (slot in _SCORED_SLOTS or slot == evidence.prompt.asked)
        if holds:
            added[meaning] = 1.0 if (slot, values) in said else chance
    return added


def goes_beyond_slots(tags: Interpretation, entries: Sequence[Entry]) -> bool:
    """Whether the tags of a list's first entry hold more than the n-gram model can find."""
    beyond = [act for act in tags.acts if act.slot not in _SCORED_SLOTS or act.act == "also"]
    idle = (
        not tags.acts
        or tags.acts == [Act("ack")]
        or Act("request", OUT_OF_SCOPE, "other") in beyond
    )
    if idle:
        return len(entries[0].sentence.words) > SHORT_SPEECH and tags.confidence >= SURE_OF_SPEECH
    return tags.confidence >= SURE_OF_SPEECH and any(_is_agreed(act, entries) for act in beyond)


def of_speech(
    tags: Interpretation, chances: Chances, evidence: Evidence
) -> tuple[list[Act], Chances]:
    """The tags' acts that the list bears out, and the wants to take from the n-gram model.

    Where both have a want of one slot, the n-gram model has the better idea of its value.
    """
    wanted = {act.slot for act in tags.acts if act.act == "inform"} - {"type", "name"}
    wanted &= {m.slot for m, chance in chances.items() if m.act == "inform" and chance > LIKELY}
    if Act("also") in tags.acts:
        wanted = set()
    wanted |= {meaning.slot for meaning in filling_in(chances, tags, evidence)}
    acts = [a for a in tags.acts if not (a.act == "inform" and a.slot in wanted)]
    return [act for act in acts if _is_agreed(act, evidence.entries)], {
        m: chance for m, chance in chances.items() if m.act == "inform" and m.slot in wanted
    }


def taught(chances: Chances, shipped: Chances) -> list[Meaning]:
    """What an operator's own model hears in a turn, and the shipped one does not."""
    return [
        meaning
        for meaning, chance in chances.items()
        if chance > LIKELY > shipped.get(meaning, 0.0) and meaning.act not in COURTESIES
    ]


def _is_agreed(act: Act, entries: Sequence[Entry]) -> bool:
    """A wish in the visitor's own words has to be in most of the list; other acts pass."""
    if not (act.slot or "").startswith(WISH) or act.value == DONTCARE:
        return True
    own = set((act.value or "").lower().split()).intersection(entries[0].sentence.words)
    held = sum(entry.confidence for entry in entries if own.issubset(entry.sentence.words))
    return held >= AGREED * sum(entry.confidence for entry in entries)
