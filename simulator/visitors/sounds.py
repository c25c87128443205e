"""Which values sound alike, so that a recogniser would take one for the other."""

from collections.abc import Sequence

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

CLOSE_SOUNDS = ("bp", "dt", "gk", "fv", "sz", "mn", "lr", "aeiou")
NEIGHBOURS = 3

_TO_CLASS = str.maketrans({letter: group[0] for group in CLOSE_SOUNDS for letter in group})


def soundalikes(value: str, values: Sequence[str]) -> list[str]:
    """The few other values that sound most like this one.

    >>> soundalikes("east", ["centre", "north", "west", "east", "airport", "riverside"])[0]
    'west'
    """
    nearest = process.extract(
        value,
        values,
        scorer=Levenshtein.normalized_distance,
        processor=lambda text: text.translate(_TO_CLASS),
        limit=NEIGHBOURS + 1,
    )
    return [other for other, _, _ in nearest if other != value][:NEIGHBOURS]
