"""What a column's cells look like, whatever its heading."""

from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import islice
from statistics import median

from tourist_db import plain_hours
from tourist_db.importing import cells, kinds, positions, values
from tourist_db.importing.table import Cells
from tourist_db.vocabulary import vocabulary

SAMPLE_SIZE = 200
SAMPLE_CHARACTERS = 500
MOSTLY = 0.8
MAX_SHORT_CHARACTERS = 40
MAX_SHARE_UNIQUE = 0.25
"""Values are shared if at most this share of the cells have one that no other cell has."""
MAX_SPREAD_DEGREES = 10
"""Half of a file's venues lie within this of the median, as measurements seldom do."""


class Looks:
    """Most questions are answered from cells spread evenly through the column."""

    def __init__(self, column: Cells) -> None:
        self._column, self.filled = column, len(column)
        self._raw = list(islice(column.values(), 0, None, max(1, len(column) // SAMPLE_SIZE)))
        self.sample = list(filter(None, map(start_of, self._raw)))

    def mostly(self, test: Callable[[str], object], share: float = MOSTLY) -> bool:
        passed = sum(bool(test(line)) for line in self.sample)
        return bool(self.sample) and passed >= share * len(self.sample)

    @cached_property
    def _counts(self) -> Counter[str]:
        """Of every cell, since what is published unasked must hold of them all."""
        spelled = Counter(c if type(c) is str else cells.spelled(c) for c in self._column.values())
        counts: Counter[str] = Counter()
        for cell, count in spelled.items():
            counts[start_of(cell).lower()] += count
        del counts[""]
        return counts

    @cached_property
    def yes_or_no(self) -> bool:
        words = vocabulary().yes_no
        return self.mostly(lambda line: line.lower() in words, 1) and all(
            value in words for value in self._counts
        )

    def graded(self) -> bool:
        """Yes or no, with a word between them now and then: "limited", "outside"."""
        plain = sum(n for value, n in self._counts.items() if value in vocabulary().yes_no)
        return 2 * plain >= self._counts.total() and all(value.isalpha() for value in self._counts)

    def short_and_shared(self) -> bool:
        if not self.mostly(lambda line: len(line) <= 3 * MAX_SHORT_CHARACTERS, 1):
            return False
        items: Counter[str] = Counter()
        for value, count in self._counts.items():
            items.update(dict.fromkeys(filter(None, map(str.strip, _parts(value))), count))
        unique = sum(count == 1 for count in items.values())
        return unique <= MAX_SHARE_UNIQUE * items.total() and all(map(_is_short, items))

    def pairs(self) -> bool:
        return any(map(positions.pair, self._raw))

    def only_pairs(self) -> bool:
        found = [positions.pair(cell) for cell in self._raw if start_of(cell)]
        precise = [p for p in found if p and round(p[0], 2) != p[0] and abs(p[0]) <= 90]
        return bool(found) and len(precise) >= MOSTLY * len(found)

    def degrees(self) -> float | None:
        """The median, if the cells are numbers as precise and as close as coordinates are."""
        numbers = [n for line in self.sample if (n := positions.degrees(line))]
        precise = [n for n in numbers if abs(n) <= 180 and round(n, 2) != n]
        if not numbers or len(precise) < MOSTLY * len(self.sample):
            return None
        middle = median(precise)
        return middle if median(abs(n - middle) for n in precise) < MAX_SPREAD_DEGREES else None

    def names(self) -> bool:
        others = (is_address, is_link, is_email, is_phone, values.is_code)
        return (
            len(set(self.sample)) >= max(3, MOSTLY * len(self.sample))
            and self.mostly(lambda line: len(line) <= 80 and not line.islower())
            and self.mostly(lambda line: not any(test(line) for test in others))
        )

    def guess(self) -> str | None:
        """The slot that the cells alone suggest."""
        tests: dict[str, Callable[[str], object]] = {
            "email": is_email,
            "website": is_link,
            "opening hours": is_hours,
            "phone": is_phone,
            "stars": lambda line: not line[-1].isdigit() and values.star_count(line),
            "type": kinds.is_kind,
            "description": lambda line: len(line) > 100,
        }
        found = next((slot for slot, test in tests.items() if self.mostly(test)), None)
        return found or ("address" if self.mostly(is_address, 0.6) else None)


def start_of(cell: object) -> str:
    """The start of a cell as clean text."""
    return cells.text(cells.spelled(cell)[:SAMPLE_CHARACTERS])


def _parts(value: str) -> list[str]:
    return value.replace(";", ",").replace("|", ",").split(",")


def _is_short(item: str) -> bool:
    return (
        len(item) <= MAX_SHORT_CHARACTERS
        and item.count(" ") < cells.MAX_WORDS_PER_ITEM
        and sum(map(str.isdigit, item)) < 6
        and not (is_email(item) or is_link(item))
    )


def is_data(heading: str) -> bool:
    """Whether a heading looks like a cell, as it does in a file that has no header."""
    tests = (values.is_code, is_link, is_email, is_address, is_hours, kinds.is_kind)
    return any(test(heading) for test in tests)


def is_link(line: str) -> bool:
    return line.lower().startswith(("http://", "https://", "www.")) and " " not in line


def is_email(line: str) -> bool:
    return "." in line.partition("@")[2] and " " not in line


def is_phone(line: str) -> bool:
    digits = sum(map(str.isdigit, line))
    return 9 <= digits <= 15 and not line.strip("0123456789+-()/ ")


def is_hours(line: str) -> bool:
    return (":" in line or any(map(str.isalpha, line))) and bool(plain_hours.to_osm(line))


def is_address(line: str) -> bool:
    words = line.lower().replace(",", " ").replace(".", " ").split()
    marks = vocabulary().number_first
    return (
        len(line) <= 150
        and any(word[0].isdigit() for word in words)
        and any(word in marks or word in _ROADS or word.endswith(_ROAD_ENDINGS) for word in words)
    )


_ROADS = frozenset({"calle", "avenida", "av", "plaza", "paseo", "via", "piazza", "rua", "ul", "ул"})
_ROAD_ENDINGS = ("straße", "strasse", "str", "weg", "platz", "gasse", "straat", "gatan", "gade")
