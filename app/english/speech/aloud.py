"""A reply as a person would say it: in short, and with numbers read as people read them."""

import re
import textwrap

from cicerone.acts import MATCH_LIST
from cicerone.wire.turns import Facts, Reply

_DIGITS = ("oh", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LETTERS = {"A": "eigh", "Z": "zed"}
"""The voice reads any other capital by its name."""
_TIME = re.compile(
    r"(?<![\w.])(?P<hour>[01]?\d|2[0-4])(?=:[0-5]\d\b|(?::[0-5]\d)? ?[ap]m\b)"
    r"(?::(?P<minutes>\d\d))?(?: ?(?P<half>[ap]m))?\b(?! ?[ap]\.m)"
)
_SENTENCE_END = re.compile(r"(?:(?<=[.!?])|(?<=[.!?]\"))(?<!\b[MD]r\.)(?<! [A-Z]\.)\s+(?![a-z])")
_STREET_OR_SAINT = re.compile(r"(?P<street>\w (?!The )[A-Z]\w* St\b)|\bSt\.? (?=[A-Z])")
_LONG_NUMBER = re.compile(r"(\d{3})\d{13,}")
_NUMBER = r"\d+(?:[.,]\d+)*"
_AMOUNT = re.compile(rf"([£$€])({_NUMBER})(?:[-\u2013]\1?({_NUMBER}))?")
_CURRENCIES = {"£": "pound", "$": "dollar", "€": "euro"}
_ASIDE = re.compile(r" \([^()]*\)|, an? [^.]*(?=\.$)")
"""What a list says of a venue after its name."""
_JOINING = frozenset({
    "is", "are", "has", "serves", "in", "at", "on", "near", "that", "with", "and", "but", "or",
    "for", "of", "to", "would",
})  # fmt: skip
_CAVEATS = ("n't", " not ", " no ", "nothing", "unknown", "closed", "only")
_NAMING = ("name", MATCH_LIST)
_ASKED_FOR = ("phone", "address", "postcode", "website", "price")
SHORTEST_OPENING, LONGEST_OPENING = 7, 28
"""Characters. Nothing is heard until the first piece is ready."""
MAX_PIECE = 160
"""The voice's time and memory grow faster than the length of what it is given."""
BRIEF, LONGEST = 240, 600
"""Characters of a spoken reply: about 15 seconds as a rule, and 40 where it must say more."""
MORE = "There is more in the written reply."


def spoken_form(reply: Reply) -> list[str]:
    """What to say of a reply, in the pieces in which to say it. The first piece is short."""
    sentences = _shortened(_sentences(reply.text), reply)
    said = [piece for text in sentences for piece in pieces(text, reply.venue)]
    return [*_opening(said[0]), *said[1:]] if said else []


def pieces(text: str, venue: Facts | None) -> list[str]:
    """The whole text, to be read out a sentence at a time."""
    read = (_amounts(_hours(_codes(sentence, venue or {}))) for sentence in _sentences(text))
    plain = (_LONG_NUMBER.sub(r"\1 and so on", sentence) for sentence in read)
    return [piece for sentence in plain for piece in _within_bounds(sentence)]


def _within_bounds(sentence: str) -> list[str]:
    """A long sentence is split at its commas, if that is enough, or else between words."""
    parts: list[str] = []
    for clause in sentence.split(", "):
        if parts and len(parts[-1]) + len(clause) + len(", ,") <= MAX_PIECE:
            parts[-1] += f", {clause}"
        else:
            parts[-1:] = [*(f"{part}," for part in parts[-1:]), clause]
    return [piece for part in parts for piece in textwrap.wrap(part, MAX_PIECE)]


def _sentences(text: str) -> list[str]:
    text = re.sub(r"https?://(www\.)?|[\[\]]", "", text)  # the voice takes [[...]] for phonemes
    return _SENTENCE_END.split(_with_saints(text).strip())


def _with_saints(text: str) -> str:
    return _STREET_OR_SAINT.sub(lambda found: found["street"] or "Saint ", text)


def _shortened(sentences: list[str], reply: Reply) -> list[str]:
    """Leave out detail, but not the opening, a caveat, a venue's name or the closing question."""
    names = {_with_saints(a.value).lower() for a in reply.acts if a.value and a.slot in _NAMING}
    asked = [act.value.lower() for act in reply.acts if act.value and act.slot in _ASKED_FOR]
    question = sentences[-1:] if sentences[1:] and sentences[-1].endswith("?") else []
    statements = sentences[: len(sentences) - len(question)]
    if len(names) > 1 and len(reply.text) > BRIEF:
        statements = [_without_asides(sentence, names) for sentence in statements]
    kept: list[str] = []
    is_whole = True
    for sentence in statements:
        lower = sentence.lower()
        new_names = {name for name in names if name in lower}
        names -= new_names
        is_needed = new_names or any(words in lower for words in (*_CAVEATS, *asked))
        room = LONGEST if is_needed else BRIEF if is_whole else 0
        if not kept or sum(map(len, kept)) + len(sentence) <= room:
            kept.append(textwrap.shorten(sentence, LONGEST, placeholder="."))
        else:
            is_whole = False
            if is_needed:  # a later "it" would now seem to mean another venue
                break
    closing = [textwrap.shorten(text, BRIEF, placeholder="?") for text in question]
    return [*kept, *([] if is_whole else [MORE]), *closing]


def _without_asides(sentence: str, names: set[str]) -> str:
    def unless_needed(aside: re.Match[str]) -> str:
        follows_a_name = sentence[: aside.start()].lower().endswith(tuple(names))
        is_needed = any(words in aside[0].lower() for words in (*_CAVEATS, *names))
        return "" if follows_a_name and not is_needed else aside[0]

    return _ASIDE.sub(unless_needed, sentence)


def _opening(piece: str) -> list[str]:
    """Split a long first piece at the first place where a reader might draw breath."""
    words = piece.split()
    for count in range(1, len(words) - 1 if len(piece) > LONGEST_OPENING else 0):
        head = " ".join(words[:count])
        at_a_joint = words[count] in _JOINING and words[count - 1] not in _JOINING
        if head[-1] in ",:;" or (at_a_joint and len(head) >= SHORTEST_OPENING):
            return [f"{head.rstrip(',:;')},", " ".join(words[count:])]
    return [piece]


def _codes(text: str, venue: Facts) -> str:
    for slot, read in (("phone", _phone), ("postcode", _postcode)):
        fact = venue.get(slot, [])
        for value in [fact] if isinstance(fact, str) else fact:
            written = rf"(?<!\w){re.escape(value)}(?!\w)"
            text = re.sub(written, read(value), text, flags=re.IGNORECASE)
    return text


def _phone(number: str) -> str:
    """Digit by digit, in the written groups. A long group is said in threes."""
    groups = []
    for written in re.findall(r"\+|\d+|[^\W\d_]+", number):
        long = written.isdecimal() and len(written) > 5
        groups += re.findall(r"\d{4}$|\d{2,3}", written) if long else [written]
    said = [_spell(group) if group.isdecimal() else group for group in groups]
    return ", ".join(said).replace("+,", "plus")


def _postcode(code: str) -> str:
    plain = re.sub(r"[\W_]", "", code).upper()
    british = re.fullmatch(r"([A-Z]{1,2}\d[A-Z\d]?)(\d[A-Z]{2})", plain)
    return ", ".join(map(_spell, british.groups() if british else re.findall(r"\w+", code.upper())))


def _spell(group: str) -> str:
    return " ".join(_DIGITS[int(c)] if c.isdecimal() else _LETTERS.get(c, c) for c in group)


def _amounts(text: str) -> str:
    """The voice would say "pound thirty-one dash thirty-nine" and "four slash five"."""

    def in_words(amount: re.Match[str]) -> str:
        symbol, *numbers = filter(None, amount.groups())
        return f"{' to '.join(numbers)} {_CURRENCIES[symbol]}{'s' * (numbers != ['1'])}"

    return re.sub(r"(?<=\d\.\d)/(?=(5|10)\b)", " out of ", _AMOUNT.sub(in_words, text))


def _hours(text: str) -> str:
    """Such as `09:00-17:30` and `9:30 am`."""
    text = re.sub(r"(?<=:\d\d) ?[-\u2013] ?(?=\d)", " to ", text)
    return _TIME.sub(_clock, text)


def _clock(time: re.Match[str]) -> str:
    hour, minutes, half = int(time["hour"]) % 24, time["minutes"] or "00", time["half"]
    if half:
        hour = hour % 12 + 12 * (half == "pm")
    if minutes == "00" and hour % 12 == 0:
        return "noon" if hour else "midnight"
    past = "" if minutes == "00" else f" {minutes}".replace(" 0", " oh ")
    return f"{hour % 12 or 12}{past} {'eigh' if hour < 12 else 'P'} M"
