"""A simple question as indirect speech, to say what it is that the guide doesn't know."""

from app.english.words import english, split

MAX_WORDS = 12
SMALL_TALK = frozenset({"and", "also", "ok", "okay", "oh", "so", "great", "thanks", "please", ","})
MODALS = frozenset({"can", "could", "may", "will", "would", "should", "must"})
ASKING = frozenset({"where", "when", "how"})
YOURS = {"my": "your", "our": "your", "me": "you", "us": "you", "ourselves": "yourselves"}
AFTER_A_SUBJECT = frozenset(
    {"allowed", "permitted", "welcome", "included", "available", "provided"}
)
CHANGING_PERSON = frozenset({"i", "im", "ive", "we", "you", "your", "myself", "mine", "ours"})
SECOND_CLAUSE = frozenset({",", ".", "?", "and", "but", "if", "because", "not", "is", "are", "do"})
WHERE_IT_IS = frozenset({"there", "here"})
VERBS = {"have": "has", "do": "does", "be": "is"}
PLAIN_VERBS = frozenset({"offer", "serve", "allow", "take", "accept", "provide", "sell", "deliver"})


def indirect(question: str, name: str | None) -> str | None:
    """What follows "I don't know", or None where that can't be put simply. `name` is the venue's.

    >>> indirect("Is there a lift?", "The Eel"), indirect("do I need to tip", None)
    ('whether there is a lift at The Eel', 'whether you need to tip')
    >>> indirect("Can we leave our bags there?", "The Eel")
    'whether you can leave your bags at The Eel'
    >>> indirect("I had a bad fall, so how many steps are there?", "The Eel") is None
    True
    """
    words = split(question)
    while words and words[0] in SMALL_TALK:
        del words[0]
    while words and words[-1] in {".", "?", ",", "please"} | (WHERE_IT_IS if name else set()):
        del words[-1]
    link = words.pop(0) if words and words[0] in ASKING else "whether"
    if not 3 <= len(words) <= MAX_WORDS or " ".join(words).startswith("do you know"):
        return None
    verb, subject, *rest = words
    # A name or a misheard word would be echoed in lower case, as if it had been understood.
    if not all(map(_is_plain, rest)) or (SECOND_CLAUSE | CHANGING_PERSON) & set(rest):
        return None
    clause = _clause(verb, subject, [YOURS.get(word, word) for word in rest], name)
    return clause and f"{link} {clause}"


def _is_plain(word: str) -> bool:
    known = english()
    return word in known.everyday or (word in known.known and word not in known.proper)


def _clause(verb: str, subject: str, rest: list[str], name: str | None) -> str | None:
    tail, at = " ".join(rest), f" at {name}" if name and "at" not in rest else ""
    if subject == "there" and verb in ("is", "are"):
        return f"there {verb} {tail}{at}"
    if subject in ("i", "we") and verb in MODALS | {"do"}:
        return f"you {tail}{at}" if verb == "do" else f"you {verb} {tail}{at}"
    if name and subject in ("it", "they", "you"):
        if verb in ("is", "are") and not {"to", "that"} & set(rest):
            return f"{name} is {tail}"
        if verb in ("do", "does") and (rest[0] in VERBS or rest[0] in PLAIN_VERBS):
            return " ".join([name, VERBS.get(rest[0], f"{rest[0]}s"), *rest[1:]])
        if verb in ("has", "have") and rest[0] == "got" and rest[1:]:
            return f"{name} has {' '.join(rest[1:])}"
    is_thing = _is_plain(subject) and subject not in CHANGING_PERSON
    if verb in ("is", "are") and rest[-1] in AFTER_A_SUBJECT and is_thing:
        return " ".join([YOURS.get(subject, subject), *rest[:-1], verb, rest[-1]]) + at
    return None
