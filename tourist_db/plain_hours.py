"""Opening hours as people write them, put into OpenStreetMap's syntax.

Only days with times are read: `Mon-Fri 9am-5pm, Sat 10:00-14:00`, `lunes a viernes de 8 a 20`. One
word that is not understood may change all the rest, so then the hours stay unknown.
"""

import re

from tourist_db.vocabulary import key

_DAYS = {
    "Mo": "mo mon monday lunes montag lundi",
    "Tu": "tu tue tues tuesday martes di dienstag mardi",
    "We": "we wed weds wednesday miercoles mi mittwoch mercredi",
    "Th": "th thu thur thurs thursday jueves do donnerstag jeudi",
    "Fr": "fr fri friday viernes freitag vendredi",
    "Sa": "sa sat saturday sabado samstag samedi",
    "Su": "su sun sunday domingo so sonntag dimanche",
    "Mo-Su": "daily everyday taglich",
    "Mo-Fr": "weekday",
    "Sa-Su": "weekend",
}
_DAY = {word + s: day for day, words in _DAYS.items() for word in words.split() for s in ("", "s")}
_FILLERS = frozenset({"it", "opens", "open", "from", "on", "and", "de", "y", "h", "hs", "horas",
                      "uhr", "von", "und", "du", "et"})  # fmt: skip
_CLOSED = frozenset({"closed", "cerrado", "geschlossen", "ferme"})
_ALWAYS = frozenset({"always", "alwaysopen", "24hours", "open24hours", "24h", "24hs", "24horas"})
_TO = r"\s*(?:[-\u2013\u2014]|\b(?:to|until|till|through|a|à|au|bis)\b)\s*"
_TIME = r"(\d\d?)(?:[:.h](\d\d))?\s*(?:([ap])\.?m\b\.?)?"
_TOKEN = re.compile(rf"{_TIME}{_TO}{_TIME}|([^\W\d]+)\.?(?:{_TO}([^\W\d]+))?|([^\s,;:.&/|])")


def to_osm(text: str) -> str | None:
    if key(text) in _ALWAYS:
        return "24/7"
    text = text.lower().replace("every day", "daily").replace("todos los días", "daily")
    text = text.replace("midnight", "12am").replace("noon", "12pm")
    groups: list[tuple[bool, list[str]]] = []
    for found in _TOKEN.finditer(text):
        word, last = key(found[7] or ""), key(found[8] or "")
        if word in _FILLERS and not last:
            continue
        if found[1]:
            is_day, item = False, _times(*found.groups()[:6])
        elif word in _CLOSED and not last:
            is_day, item = False, "off"
        else:
            is_day, item = True, _days(word, last)
        if item is None:
            return None
        if groups and groups[-1][0] == is_day and "off" not in (item, groups[-1][1][-1]):
            groups[-1][1].append(item)
        else:
            groups.append((is_day, [item]))
    return _rules(groups)


def _days(first: str, last: str) -> str | None:
    if first not in _DAY or (last and last not in _DAY):
        return None
    if not last:
        return _DAY[first]
    return "Mo-Su" if first == last else f"{_DAY[first]}-{_DAY[last]}"


def _times(*parts: str | None) -> str | None:
    (start, start_minutes, start_half), (end, end_minutes, end_half) = parts[:3], parts[3:]
    opens, closes = int(start or 0), int(end or 0)
    if start_half and not end_half:
        return None
    if end_half:
        closes = closes % 12 + 12 * (end_half == "p")
        if start_half:
            opens = opens % 12 + 12 * (start_half == "p")
        elif opens % 12 + 12 <= closes:
            return None  # 6-11pm: morning or evening?
    elif 3 <= closes <= opens <= 12 or (1 <= opens <= 5 and not str(start).startswith("0")):
        return None  # 9-5: until the afternoon, or until dawn?
    return f"{opens:02}:{start_minutes or '00'}-{closes or 24:02}:{end_minutes or '00'}"


def _rules(groups: list[tuple[bool, list[str]]]) -> str | None:
    """Days come before their times, or after them; "closed" may stand on either side."""
    if len(groups) == 1 and not groups[0][0]:
        return ",".join(groups[0][1])
    if not groups or len(groups) % 2:
        return None
    rules = []
    for one, other in zip(groups[::2], groups[1::2], strict=True):
        if one[0] == other[0]:
            return None
        days, times = (one[1], other[1]) if one[0] else (other[1], one[1])
        rules.append(f"{','.join(days)} {','.join(times)}")
    if all(rule.endswith("off") for rule in rules):
        return None  # "closed on Mondays" says nothing of Tuesday
    # A comma adds to the rule before, so that Friday's late hours survive a rule for Saturday.
    joined = "".join(f"{';' if rule.endswith('off') else ','} {rule}" for rule in rules)
    return joined[2:]
