"""What a visitor wants of one slot, as one string, so that whole goals hash and store cheaply.

A want is empty (not spoken of), `dontcare`, a canonical value, several values of which any will
do, or several values that are ruled out. The two markers are white space that `canonical` removes,
so no value can hold them.
"""

from collections.abc import Collection, Iterable

from cicerone.acts import DONTCARE

UNSTATED = ""
_OR = "\n"
_NOT = "\t"


def any_of(values: Iterable[str]) -> str:
    return _OR.join(sorted(set(values)))


def none_of(values: Iterable[str]) -> str:
    return _NOT + any_of(values)


def is_exclusion(want: str) -> bool:
    return want.startswith(_NOT)


def constrains(want: str) -> bool:
    return want != UNSTATED and want != DONTCARE


def is_single(want: str) -> bool:
    """Whether one act can carry it: it is no list of values, wanted or ruled out."""
    return _OR not in want and _NOT not in want


def values_of(want: str) -> list[str]:
    """The values that a want asks for or, if it is an exclusion, rules out."""
    return want.removeprefix(_NOT).split(_OR)


def accepts(want: str, values: Collection[str]) -> bool:
    """Whether something with these canonical values would do."""
    if want in values or not constrains(want):
        return True
    return not is_single(want) and set(values_of(want)).isdisjoint(values) == is_exclusion(want)
