"""Whether the words so far sound like the whole of what a visitor means to say."""

from enum import Enum, auto

from app.english.speech.priming import words_in
from app.english.words import FILLERS

_NEVER_LAST = FILLERS | {
    "a", "an", "the", "my", "our", "your", "their", "its", "and", "or", "but", "because", "if",
    "than", "very", "quite", "fairly", "moderately", "reasonably", "i", "we", "d", "m", "ll", "re",
    "ve", "s", "whose", "which", "serves", "serving", "called", "named", "also", "maybe", "just",
}  # fmt: skip
_SELDOM_LAST = frozenset({
    "in", "on", "at", "to", "for", "of", "with", "without", "near", "from", "by", "about", "like",
    "want", "need", "have", "has", "find", "looking", "hoping", "after", "is", "are", "be", "can",
    "could", "would", "does", "some", "any", "somewhere", "something", "get", "know", "serve",
})  # fmt: skip
"""They end only questions such as "what area is it in?"."""
_ADJECTIVES = frozenset({
    "cheap", "expensive", "moderate", "priced", "good", "nice", "best", "nearest", "quiet", "small",
    "free", "star", "thai", "french", "greek", "phone", "telephone", "post", "postal", "opening",
})  # fmt: skip
_NATIONALITIES = ("ian", "ese", "ish", "ean", "ican")
"""After an article, these wait for their noun."""
_LEADING_TO = {
    "you": ("can", "could", "do", "would", "have"),
    "me": ("find", "tell", "give", "show"),
    "us": ("find", "tell", "give", "show"),
    "there": ("is", "are"),
}
_ASKING = frozenset({"what", "where", "which", "who", "how", "when"})
_CLOSING = frozenset({"bye", "goodbye", "please"})
_BEFORE_A_REQUEST = _NEVER_LAST | {"you", "yes", "no", "hi", "hello"}
SHORTEST_QUESTION = 4


class Ending(Enum):
    CLOSED = auto()
    """Nothing follows such words, as a rule."""
    OPEN = auto()
    """A whole sentence, which may yet go on."""
    UNFINISHED = auto()


def ending_of(heard: str) -> Ending:
    """Judge a recogniser's words by the last of them, and by its punctuation.

    >>> [ending_of(words).name for words in ("I'd like, um", "A hotel.", "A hotel, please.")]
    ['UNFINISHED', 'OPEN', 'CLOSED']
    """
    words = words_in(heard)
    if not words:
        return Ending.OPEN
    if not heard.endswith((".", "?", "!")) or heard.endswith("..") or _needs_more(words, heard):
        return Ending.UNFINISHED
    leads_on = words[-1] == "please" and (len(words) == 1 or words[-2] in _BEFORE_A_REQUEST)
    return Ending.CLOSED if words[-1] in _CLOSING and not leads_on else Ending.OPEN


def _needs_more(words: list[str], heard: str) -> bool:
    before, last = ["", *words][-2:]
    if last in _SELDOM_LAST:
        is_asking = words[0] in _ASKING and len(words) >= SHORTEST_QUESTION and heard.endswith("?")
        return not is_asking and before != "t"  # "I don't know"
    if last in _ADJECTIVES or last.endswith(_NATIONALITIES):
        return not {"a", "an", "the"}.isdisjoint(words[-3:])
    return last in _NEVER_LAST or before in _LEADING_TO.get(last, ())
