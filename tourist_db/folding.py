"""The forms in which names are compared, so that every way to write one is the same.

>>> key("Søstrene Bræk") == key("sostrene braek"), key("George III") == key("George the 3rd")
(True, True)
"""

from string import punctuation

from anyascii import anyascii

from tourist_db.value_words import SAME_IN_NAMES

_MARKS = str.maketrans(
    dict.fromkeys(punctuation, " ") | {"'": None, "`": None, "&": " and ", "\n": " "}
)
_OTHER_WAY = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa", "æ": "a"})


def plain_words(text: str) -> list[str]:
    """The words in lower-case ASCII, without punctuation."""
    plain = (text if text.isascii() else anyascii(text)).lower()
    return (plain if plain.replace(" ", "").isalnum() else plain.translate(_MARKS)).split()


def joined(words: list[str]) -> str:
    """Plain words as one key, in which numerals and short forms are all written one way."""
    if SAME_IN_NAMES.keys().isdisjoint(words):
        return "".join(words)
    return "".join([SAME_IN_NAMES.get(word, word) for word in words]) or "".join(words)


def key(text: str) -> str:
    return joined(plain_words(text))


def spellings(text: str) -> list[str]:
    """The text, and how those who know its language type it without its letters: `Mueller`."""
    other = text if text.isascii() else text.lower().translate(_OTHER_WAY)
    return [text] if other.lower() == text.lower() else [text, other]
