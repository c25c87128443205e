"""One wording of opening hours, and the minutes of a day for which it says "open".

The `opening_hours` library checks OpenStreetMap's syntax, matches dates and places the sun. The
rules are combined here, since it has no "can't tell" for holidays and open ends, and lets a rule
for Sunday cut Saturday night short.
"""

import re
from collections.abc import Iterable
from datetime import date, timedelta
from functools import lru_cache
from itertools import product
from zoneinfo import ZoneInfo

from msgspec import Struct
from opening_hours import OpeningHours, State, validate

from tourist_db.moments import DAWN, DAY, moment_of
from tourist_db.plain_hours import to_osm
from tourist_db.public_holidays import PublicHolidays

MAX_CHARACTERS = 500
DAYS = ("Mo", "Tu", "We", "Th", "Fr", "Sa", "Su")
SUN_EVENTS = ("sunrise", "sunset", "dawn", "dusk")
ALL_DAY = "00:00-24:00"
SURE_AFTER_OPENING = 60
"""Minutes for which a venue that gives no closing time (`10:00+`) is taken to be open."""

_RULE = re.compile(
    r'(?P<selector>[^"]*?) ?(?P<times>\S*(?::\d\d|sunrise|sunset|dawn|dusk)\S*?)? ?'
    r'(?P<state>closed|unknown)? ?(?:"(?P<comment>[^"]*)")?(?P<joint>; |, | \|\| |$)'
)
_HOLIDAY = re.compile(r"([PS]H)(?: ([+-]\d{1,3}) days?)?")
_WEEKLY = frozenset([*DAYS, "PH", "SH", ""])
_MISREAD = re.compile(rf"[PS]H (?:{'|'.join(DAYS)})")
"""The library takes "Mondays in school holidays" for "Mondays and school holidays"."""


class Minutes(Struct, frozen=True, gc=False):
    """Sets of minutes as bits. Bit 0 is a day's midnight, and they run on into the next day."""

    sure: int = 0
    possible: int = 0
    """Those that are sure too."""


class Rule(Struct, frozen=True):
    selector: str
    """The days that it is for, such as `Apr-Oct Mo-Fr`. Empty for all."""
    times: tuple[str, ...]
    """Empty where it names none."""
    state: str
    """`open`, `closed` or `unknown`."""
    comment: str
    adds: bool
    """It adds to the earlier rules for its days, and does not replace them."""

    @property
    def is_weekly(self) -> bool:
        """Whether it speaks only of weekdays and holidays."""
        return _WEEKLY.issuperset(self.selector.replace("-", ",").split(","))


class Place(Struct, frozen=True):
    """What the hours of a venue may depend on."""

    holidays: PublicHolidays
    timezone: str | None
    position: tuple[float, float] | None


class Schedule:
    """Make one with `read`."""

    def __init__(self, rules: list[Rule]) -> None:
        self.rules = rules
        self.minds_holidays = any("PH" in rule.selector for rule in rules)
        self.by_the_sun = any(_by_the_sun(times) for rule in rules for times in rule.times)
        self._school = (False, True) if any("SH" in rule.selector for rule in rules) else (False,)
        self._repeats = not self.by_the_sun and all(rule.is_weekly for rule in rules)
        self._only_closures = all(rule.state == "closed" for rule in rules)
        self._week: dict[tuple[int, bool | None], Minutes] = {}

    def on(self, day: date, place: Place) -> Minutes:
        """The opening that belongs to this day, with what runs on past its midnight."""
        kind = day.weekday(), self.minds_holidays and place.holidays.holds(day)
        if (found := self._week.get(kind)) is not None:
            return found
        sure, possible = -1, 0
        for public, school in product((False, True)[: 1 + self.minds_holidays], self._school):
            case = self._minutes(self.in_force(day, place.holidays, public, school), day, place)
            sure, possible = sure & case.sure, possible | case.possible
        found = Minutes(sure, possible)
        if self._repeats:
            self._week[kind] = found
        return found

    def in_force(
        self, day: date, holidays: PublicHolidays, public: bool, school: bool
    ) -> list[Rule]:
        """The rules that decide a day. `public` and `school` settle the holidays in doubt."""

        def as_weekday(found: re.Match[str]) -> str:
            holds = holidays.holds(day - timedelta(int(found[2] or 0)))
            applies = school if found[1] == "SH" else public if holds is None else holds
            return DAYS[day.weekday() - (not applies)]

        return deciding(
            rule for rule in self.rules if selects(_HOLIDAY.sub(as_weekday, rule.selector), day)
        )

    def _minutes(self, rules: list[Rule], day: date, place: Place) -> Minutes:
        # "Closed on Mondays" says nothing of Tuesday.
        sure, possible = 0, bits(0, DAY) * self._only_closures
        for rule in rules:
            for times in rule.times or [ALL_DAY]:
                named = _stretch(times, day, place) if _by_the_sun(times) else _by_the_clock(times)
                if rule.state == "closed":
                    sure, possible = sure & ~named.possible, possible & ~named.sure
                    continue
                possible |= named.possible
                # A comment is a condition that only a person can judge: "by appointment".
                if rule.state == "open" and rule.times and not rule.comment:
                    sure |= named.sure
        return Minutes(sure, possible)


def deciding(rules: Iterable[Rule]) -> list[Rule]:
    """Of the rules for one day, those that no later one replaces."""
    kept: list[Rule] = []
    for rule in rules:
        adds = rule.adds and (rule.state != "closed" or rule.times)
        kept = [*kept, rule] if adds else [rule]
    return kept


@lru_cache(8192)
def read(text: str) -> Schedule | None:
    """Hours in OpenStreetMap's syntax or in plain days and times. None for any other text."""
    if not text or len(text) > MAX_CHARACTERS:
        return None
    tidy = text.replace("\u2013", "-").replace("-late", "+").strip("; ")
    wording = tidy if validate(tidy) else to_osm(text)
    if not wording or not validate(wording) or _MISREAD.search(wording):
        return None
    # The library writes "open all day" and "open on these days" alike, unless they differ.
    for whole in (ALL_DAY, "24/7"):
        wording = wording.replace(whole, "00:00-00:00")
    rules: list[Rule] = []
    joint = "; "
    for found in _RULE.finditer(str(OpeningHours(wording)).replace("00:00-00:00", ALL_DAY)):
        if not found[0]:
            break
        selector, state = found["selector"].replace("24/7", ""), found["state"] or "open"
        times = tuple(found["times"].split(",")) if found["times"] else ()
        if not (joint == " || " and state == "closed"):
            rule = Rule(selector, times, state, found["comment"] or "", joint != "; ")
            rules.append(_as_meant(rule, rules[-1] if rules else None))
        joint = found["joint"]
    return Schedule(rules) if all(validate(rule.selector or "24/7") for rule in rules) else None


def _as_meant(rule: Rule, before: Rule | None) -> Rule:
    """`12:00-15:00; 17:00-21:00` is lunch and dinner, and `12:00-13:00 off` only a break."""
    second_sitting = (
        before is not None
        and (before.selector, before.state) == (rule.selector, rule.state)
        and bool(before.times and rule.times)
        and before.times[-1][6:] <= rule.times[0][:5]
    )
    adds = rule.adds or second_sitting or (rule.state == "closed" and bool(rule.times))
    return Rule(rule.selector, rule.times, rule.state, rule.comment, adds)


@lru_cache(8192)
def selects(selector: str, day: date) -> bool:
    return not selector or OpeningHours(selector).is_open(moment_of(day, DAY // 2))


def bits(start: int, end: int) -> int:
    return (1 << end) - (1 << start)


def minute_of(digits: str) -> int:
    return int(digits[:2]) * 60 + int(digits[3:5])


def _by_the_sun(times: str) -> bool:
    return not times[:2].isdigit() or any(event in times for event in SUN_EVENTS)


@lru_cache(4096)
def _by_the_clock(times: str) -> Minutes:
    """`10:00-18:00`, `22:00-02:00`, or with no set end, `10:00+` and `10:00-18:00+`."""
    start = minute_of(times)
    end = minute_of(times[6:]) if times[5] == "-" else start + SURE_AFTER_OPENING
    end += DAY * (end <= start)
    latest = max(end + SURE_AFTER_OPENING, DAY + DAWN) if times.endswith("+") else end
    return Minutes(bits(start, end), bits(start, latest))


def _stretch(times: str, day: date, place: Place) -> Minutes:
    """Times that name sunrise or sunset."""
    if not (place.timezone and place.position) or times.endswith("+"):
        return Minutes(0, bits(0, DAY))
    that_day = OpeningHours(
        f"{day.year} {date.ctime(day)[4:7]} {day.day} {times}",
        ZoneInfo(place.timezone),
        coords=place.position,
        auto_country=False,
        max_interval_days=2,
    )
    midnight, found = moment_of(day, 0), 0
    for start, end, state, _ in that_day.intervals(midnight, moment_of(day, 2 * DAY)):
        if state == State.OPEN:
            since = (moment.replace(tzinfo=None) - midnight for moment in (start, end))
            found |= bits(*(max(0, length // timedelta(minutes=1)) for length in since))
    return Minutes(found, found)
