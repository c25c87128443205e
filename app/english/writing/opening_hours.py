"""A venue's opening hours, read out in plain words."""

import re
from collections.abc import Sequence
from datetime import date, timedelta
from functools import lru_cache

from app.english.writing.times import MONTHS, clock_time
from app.english.writing.wording import join, sentence
from tourist_db import schedule
from tourist_db.moments import WEEKDAYS
from tourist_db.schedule import ALL_DAY, DAYS, Rule, deciding, minute_of, selects

_A_WEEK = [date(2024, 1, 1) + timedelta(ahead) for ahead in range(7)]
_NAMES = (
    {code: day.title() for code, day in zip(DAYS, WEEKDAYS, strict=True)}
    | {month[:3]: month for month in MONTHS}
    | {"PH": "public holidays", "SH": "school holidays", "easter": "Easter Sunday"}
)
_NTH = {"1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth", "-1": "last"}
_SYMBOL = re.compile(
    rf"(?P<what>\b(?:{'|'.join(_NAMES)})\b)(?: (?P<day>\d\d?)\b(?!:))?(?:\[(?P<nth>[-\d,]+)\])?"
    r"(?: (?P<shift>[+-]\d+) days?)?|(?P<time>\d\d:\d\d)|(?P<other>\boff\b|week(?=\d)|[-,+/])"
)
_SIGNS = {"off": "closed", "week": "week ", "-": " to ", ",": ", ", "+": " onwards", "/": " every "}


def tell_hours(it: str, text: str) -> str:
    """Whole sentences that give a venue's hours, whatever way they are written.

    >>> tell_hours("it", "Mo-Fr 09:00-17:30; Sa 10:00-14:00; PH off")
    ... # doctest: +NORMALIZE_WHITESPACE
    'It is open Monday to Friday from 9 am to 5:30 pm, and on Saturday from 10 am to 2 pm.
    It is closed on Sunday and on public holidays.'
    """
    if predicates := _predicates(text):
        subjects = [it, *["it"] * len(predicates)]
        return " ".join(sentence(f"{s} {p}.") for s, p in zip(subjects, predicates, strict=False))
    text = text.rstrip(". ")
    if text.lower().startswith("it "):
        return sentence(f"{it} {text[3:]}.")
    if any(f"{day}{after}" in text for day in (*DAYS, "PH") for after in "-,") or any(
        f"{day} {digit}" in text for day in (*DAYS, "PH") for digit in "012o"
    ):
        text = _in_words(text)
    return f'{"Its" if it == "it" else f"For {it}, the"} hours are given as "{text}".'


@lru_cache(1024)
def _predicates(text: str) -> list[str]:
    """One for each sentence: the usual week, then each exception to it."""
    if (hours := schedule.read(text)) is None:
        return []
    rules = hours.rules
    if len(rules) == 1 and not rules[0].selector and rules[0].times != (ALL_DAY,):
        return [f"is {_rule(rules[0])}"]
    usual = [rule for rule in rules if rule.is_weekly]
    exceptions = [rule for rule in rules if not rule.is_weekly]
    if exceptions and exceptions[0] is rules[0] and usual:
        # What follows a season overrides it, so the order has to be kept.
        usual, exceptions = [], rules
    complete = bool(usual) and all(rule.state == "closed" for rule in exceptions)
    return [*_week(usual, complete), *(f"is {_rule(rule)}" for rule in exceptions)]


def _week(rules: Sequence[Rule], complete: bool) -> list[str]:
    """`complete`: a day that has no rule is a day of rest."""
    complete = complete and any(rule.state != "closed" for rule in rules)
    days_by_hours: dict[str, list[int | str]] = {}
    for number, day in enumerate(_A_WEEK):
        today = deciding(rule for rule in rules if _holds(rule, day))
        if today or complete:
            days_by_hours.setdefault(_hours(today), []).append(number)
    for holiday in ("PH", "SH"):
        if special := deciding(rule for rule in rules if holiday in rule.selector):
            days_by_hours.setdefault(_hours(special), []).append(_NAMES[holiday])
    closed = days_by_hours.pop("", None)
    opening = [f"{_days(days)} {hours}" for hours, days in days_by_hours.items()]
    told = f"{', '.join(opening[:-1])}, and {opening[-1]}" if opening[1:] else "".join(opening)
    return [f"is open {told}"] * bool(told) + ([f"is closed {_days(closed)}"] if closed else [])


def _holds(rule: Rule, day: date) -> bool:
    weekdays = ",".join(part for part in rule.selector.split(",") if part not in ("PH", "SH"))
    return not rule.selector or (bool(weekdays) and selects(weekdays, day))


def _days(days: Sequence[int | str]) -> str:
    """Weekdays by their numbers, and holidays by their names."""
    numbers = {day for day in days if isinstance(day, int)}
    ranges, single = ["every day"] * (len(numbers) == 7), []
    for first in sorted(day for day in numbers if (day - 1) % 7 not in numbers):
        length = next(n for n in range(1, 8) if (first + n) % 7 not in numbers)
        run = [WEEKDAYS[(first + n) % 7].title() for n in range(length)]
        if length > 2:
            ranges.append(f"{run[0]} to {run[-1]}")
        else:
            single += run
    holidays = [f"on {day}" for day in days if isinstance(day, str)]
    return join([*ranges, *([f"on {join(single)}"] if single else []), *holidays])


def _hours(rules: Sequence[Rule]) -> str:
    """The hours of one day. Empty if it is closed."""
    opening = [_qualified(rule) for rule in rules if rule.state != "closed"]
    breaks = [_stretch(times) for rule in rules if rule.state == "closed" for times in rule.times]
    return join(opening) + (f", except {join(breaks)}" if opening and breaks else "")


def _qualified(rule: Rule) -> str:
    times = join([_stretch(times) for times in rule.times])
    if rule.comment:
        return f"{times} ({rule.comment})" if times else f'"{rule.comment}"'
    if rule.state == "unknown":
        return f"{times} (not confirmed)".lstrip()
    return times or ("at times that I don't know" if rule.state == "open" else "")


def _rule(rule: Rule) -> str:
    state = "closed" if rule.state == "closed" else "also open" if rule.adds else "open"
    return " ".join(filter(None, [state, _selector(rule.selector), _qualified(rule)]))


def _selector(selector: str) -> str:
    """As in "from April to October, Monday to Friday" and "on 25 December"."""
    if not selector:
        return ""
    before, _, last = selector.rpartition(" ")
    if before and last[:2] in (*DAYS, "PH", "SH"):
        return f"{_selector(before)}, {_selector(last)},"
    words = _in_words(selector)
    listed, comma, final = words.rpartition(", ")
    words = f"{listed} and {final}" if comma else words
    if " to " in words:
        return words if selector[:2] in DAYS else f"from {words}"
    is_day = words[0].isdigit() != words[:4].isdigit() or words.startswith(("the", "Easter"))
    return f"{'on' if is_day or selector[:2] in (*DAYS, 'PH', 'SH') else 'in'} {words}"


def _stretch(times: str) -> str:
    if times == ALL_DAY:
        return "around the clock"
    text = times.partition("/")[0].removesuffix("+")
    split_at = text.index(")") + 1 if text.startswith("(") else text.find("-")
    start, end = (text[:split_at], text[split_at + 1 :]) if 0 < split_at < len(text) else (text, "")
    if not end:
        return f"from {_moment(start)}, with no set closing time"
    return f"from {_moment(start)} to {_moment(end)}{' or later' * times.endswith('+')}"


def _moment(time: str) -> str:
    """`16:30`, `sunset` or `(sunset-00:30)`."""
    if time[0].isdigit():
        return clock_time(minute_of(time))
    if not time.startswith("("):
        return time
    event, sign, minutes = time[1:-7], time[-7], minute_of(time[-6:])
    length = "an hour" if minutes == 60 else f"{minutes} minutes"
    return f"{length} {'after' if sign == '+' else 'before'} {event}"


def _in_words(text: str) -> str:
    """Symbol by symbol, for dates, and for hours whose syntax is faulty."""
    return " ".join(_SYMBOL.sub(_symbol, text).split())


def _symbol(found: re.Match[str]) -> str:
    if found["time"]:
        return clock_time(minute_of(found["time"]))
    if found["other"]:
        return _SIGNS[found["other"]]
    words = " ".join(filter(None, [found["day"], _NAMES[found["what"]]]))
    if found["nth"]:
        ranks = [_NTH.get(rank, f"number {rank}") for rank in found["nth"].split(",")]
        words = f"the {join(ranks)} {words} of the month"
    if shift := int(found["shift"] or 0):
        days = "the day" if abs(shift) == 1 else f"the day {abs(shift)} days"
        words = f"{days} {'after' if shift > 0 else 'before'} {words}"
    return words
