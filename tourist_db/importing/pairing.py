"""Finds which of a file's venues a town has already, so that importing again updates them.

Files' ids can't be taken at their word: two files may use the same ones, and an export may number
its rows afresh. So venues are paired by the strongest evidence first, each at most once.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Collection, Hashable, Sequence

from rapidfuzz import fuzz

from tourist_db.importing.headings import words_of
from tourist_db.importing.meaning import Batch
from tourist_db.venue import Venue
from tourist_db.vocabulary import OSM_ID

UNTYPED = "place"
"""The type of a venue whose cell is empty in a file that has types."""
NAME_LIKENESS = 85
"""Of 100. Enough for a mended typo, and too much for two names that share a word."""
_SMALL_WORDS = frozenset({"the", "and", "le", "la", "l", "el", "il", "de", "der", "die", "das"})

Key = Callable[[Venue], Hashable]


def pair(batch: Batch, held: list[Venue], just_listed: Collection[int]) -> dict[int, Venue]:
    """For the index of each of the batch's venues that the town has, the town's venue.

    `held` may have a venue twice, as filed and as edited. `just_listed` are in the same import's
    other files, and so can't have been renamed since.
    """
    pairs: dict[int, Venue] = {}
    if not held or not batch.venues:
        return pairs
    left = dict(enumerate(batch.venues))
    taken: set[int] = set()

    def of_one_type(old: Venue, new: Venue) -> bool:
        kinds = new.values("type") or [batch.default_type or ""]
        return kinds == [""] or not {k.lower() for k in old.values("type")}.isdisjoint(
            kind.lower() for kind in (*kinds, UNTYPED)
        )

    def pair_by(key: Key, fits: Callable[[Venue, Venue], bool], alone: bool = False) -> None:
        """`alone`: only where the key leaves no choice."""
        if not left:
            return
        waiting: dict[Hashable, deque[Venue]] = defaultdict(deque)
        for old in held:
            if old.id not in taken and (found := key(old)) is not None:
                waiting[found].append(old)
        for index, new in list(left.items()) if waiting else ():
            olds = waiting.get(key(new))
            if olds and not (alone and any(old.id != olds[0].id for old in olds)):
                for place in range(min(len(olds), 10)):
                    if olds[place].id not in taken and fits(olds[place], new):
                        pairs[index] = olds[place]
                        taken.add(olds[place].id)
                        del left[index], olds[place]
                        break

    def same_file(old: Venue, new: Venue) -> bool:
        return old.source == new.source

    def alike(old: Venue, new: Venue) -> bool:
        return same_file(old, new) or of_one_type(old, new)

    pair_by(lambda v: v.source_id if OSM_ID.fullmatch(v.source_id or "") else None, lambda *_: True)
    pair_by(lambda v: (_id(v), _name(v), _address(v), v.position), alike)
    for detail in (_address, _spot, _phone):
        pair_by(_named(detail), lambda old, new: alike(old, new) and not _apart(old, new))
    pair_by(_named(_address), alike)
    pair_by(_named(_id), lambda old, new: alike(old, new) and not _apart(old, new))
    pair_by(_name, lambda old, new: alike(old, new) and not _apart(old, new), alone=True)

    def renamed(old: Venue, new: Venue) -> bool:
        return old.id not in just_listed and alike(old, new) and named_alike(old, new)

    pair_by(_id, lambda old, new: alike(old, new) and _together(old, new))
    for detail in (_address, _spot, _phone):
        pair_by(detail, lambda old, new: renamed(old, new) and not _apart(old, new))
    pair_by(_words, lambda old, new: renamed(old, new) and not _apart(old, new), alone=True)

    # A file that mostly repeats earlier ones is their new edition: the rest moved or was renamed.
    mostly = 2 * len(pairs) >= len(batch.venues)
    earlier = {old.source for old in pairs.values()} if mostly else set()
    ids_hold = mostly and all(_id(old) == batch.venues[i].source_id for i, old in pairs.items())
    earlier.add(batch.venues[0].source)
    pair_by(_named(_id), lambda old, _: old.source in earlier)
    pair_by(_name, lambda old, _: old.source in earlier and (mostly or len(held) == 1), alone=True)
    if ids_hold:
        pair_by(_id, lambda old, new: old.source in earlier and renamed(old, new), alone=True)
    if mostly:
        pair_by(_premises, lambda old, _: old.source in earlier and old.id not in just_listed, True)
    return pairs


def named_alike(old: Venue, new: Venue) -> bool:
    """As `Gamma`, `The Gamma` and `Gamma Hotel` are, but not `Flat 1` and `Flat 2`."""
    one, other = _words(old), _words(new)
    if [*filter(str.isdigit, one)] != [*filter(str.isdigit, other)]:
        return False
    within = set(one) <= set(other) or set(other) <= set(one)
    return within or fuzz.ratio("".join(one), "".join(other)) >= NAME_LIKENESS


def _words(venue: Venue) -> tuple[str, ...]:
    words = words_of(venue.name)
    return tuple(word for word in words if word not in _SMALL_WORDS) or (venue.name,)


def _premises(venue: Venue) -> Hashable:
    place, phone = _address(venue) or _spot(venue), _phone(venue)
    return (place, phone) if place and phone else None


def _id(venue: Venue) -> str | None:
    return venue.public_id if venue.id else venue.source_id


def _name(venue: Venue) -> str:
    return venue.name.casefold()


def _address(venue: Venue) -> Hashable:
    return str(venue.facts.get("address", "")).casefold() or None


def _phone(venue: Venue) -> Hashable:
    return "".join(venue.values("phone")).replace(" ", "") or None


def _spot(venue: Venue) -> Hashable:
    return venue.position and (round(venue.position[0], 4), round(venue.position[1], 4))


def _named(detail: Key) -> Key:
    return lambda venue: (_name(venue), found) if (found := detail(venue)) else None


def _compare(old: Venue, new: Venue, details: Sequence[Key]) -> list[bool]:
    """For each detail that both have, whether it is the same."""
    return [a == b for detail in details if (a := detail(old)) and (b := detail(new))]


def _apart(old: Venue, new: Venue) -> bool:
    """They are at different places, as a chain's branches are."""
    same = _compare(old, new, (_address, _spot))
    return bool(same) and not any(same)


def _together(old: Venue, new: Venue) -> bool:
    return any(_compare(old, new, (_address, _spot, _phone)))
