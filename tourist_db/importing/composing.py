"""Standard slots out of a table's columns, where several make one slot or one makes several."""

from collections import Counter
from collections.abc import Callable
from functools import lru_cache

from tourist_db import plain_hours
from tourist_db.importing import cells, headings, kinds, values
from tourist_db.importing.cells import Fact, listed
from tourist_db.importing.columns import LOCALITY
from tourist_db.vocabulary import HOURS, key, own_slot, vocabulary

MAX_FACILITIES = 60
MAX_WORDS_PER_FACILITY = 5
TAGS_PER_VENUE = 2
"""A column of types that has more values than this for each venue is one of tags."""

BySlot = dict[str, dict[int, Fact]]
"""Each slot's facts, by row. A slot with none is still there if the table has a column for it."""

_TIDIED: dict[str, Callable[[str], str]] = {
    "description": values.without_html,
    "details": values.without_html,
    "transport": values.without_html,
    "price": values.without_html,
    HOURS: values.without_html,
    "stars": values.stars,
    "rating": lambda line: line.replace(",", ".") if values.is_number(line) else line,
    "capacity": lambda line: values.number(values.amount(line)),
    "pricerange": values.price_band,
    "country": values.country,
}


def tidy(facts: BySlot) -> None:
    """Put values into their slot's form, and make addresses out of their parts."""
    for slot in _TIDIED.keys() & facts.keys():
        facts[slot] = each(facts[slot], _TIDIED[slot])
    _addresses(facts)
    for slot in ("address", "street", "price", HOURS):  # made of several cells
        for fact in facts.get(slot, {}).values():
            cells.check_length(fact)


def compose(facts: BySlot, has_default_type: bool) -> None:
    """Read what a publisher's file spreads over columns."""
    _types(facts, has_default_type)
    _localities(facts)
    _prices(facts)
    _hours(facts)


def made_from(slot: str) -> set[str]:
    """The slots that a column of this meaning goes into."""
    if slot in ("latitude", "longitude"):
        return {"position"}
    if slot in ("street", "street kind", "housenumber", "address 2", "address 3"):
        return {slot, "address"}
    if slot.endswith(" price") or slot in ("entrance fee", "currency"):
        return {slot, "price"}
    if slot.partition(" ")[0] in headings.DAYS.values():
        return {slot, HOURS}
    return {"city", "region", "country"} if slot == LOCALITY else {slot}


def each(column: dict[int, Fact], change: Callable[[str], str]) -> dict[int, Fact]:
    """Change every value. One that becomes empty is unknown."""
    once = lru_cache(4096)(change)
    changed = {
        row: once(fact) if isinstance(fact, str) else _fact([once(item) for item in fact])
        for row, fact in column.items()
    }
    return {row: fact for row, fact in changed.items() if fact}


def _fact(items: list[str]) -> Fact:
    distinct = list(dict.fromkeys(filter(None, items)))
    return distinct[0] if len(distinct) == 1 else distinct


def _addresses(facts: BySlot) -> None:
    if "street" in facts:
        _streets(facts)
    for part in ("address 2", "address 3"):
        if "address" in facts:
            addresses = facts["address"]
            for row, more in facts.pop(part, {}).items():
                addresses[row] = ", ".join([*listed(addresses.get(row, [])), *listed(more)])


def _streets(facts: BySlot) -> None:
    sorts, numbers = facts.pop("street kind", {}), facts.pop("housenumber", {})
    streets, addresses = facts["street"], facts.setdefault("address", {})
    distinct = {str(street).lower() for street in streets.values()}
    marks = vocabulary().number_first
    number_first = 5 * sum(not marks.isdisjoint(s.split()) for s in distinct) > len(distinct)
    numbered = not (addresses or numbers) and 2 * sum(map(values.is_amount, distinct)) > len(
        distinct
    )
    for row, street in streets.items():
        road = streets[row] = " ".join([*listed(sorts.get(row, [])), *listed(street)])
        if row not in addresses:
            number = "/".join(listed(numbers.get(row, [])))
            addresses[row] = " ".join([number, road] if number_first else [road, number]).strip()
    if numbered:  # the column held whole addresses
        del facts["street"]


def _types(facts: BySlot, has_default_type: bool) -> None:
    """Codes are no kinds of place, and of tags only some are."""
    for slot in {"type", "category"} & facts.keys():
        facts[slot] = each(facts[slot], lambda line: "" if values.is_code(line) else line)
    types = facts.get("type", {})
    if sum(len(listed(fact)) for fact in types.values()) > TAGS_PER_VENUE * len(types):
        tags = types
    elif "type" not in facts and "category" in facts and not has_default_type:
        tags = facts["category"]
    else:
        return
    found = {
        row: _fact(kinds.among_tags(listed(fact), str(facts["name"].get(row, ""))))
        for row, fact in tags.items()
    }
    if 2 * sum(map(bool, found.values())) >= len(found):
        facts["type"] = {row: fact for row, fact in found.items() if fact}
        facts.setdefault("category", tags)
    elif "type" not in facts:  # in words that we don't know, so we can't tell them apart
        facts["type"] = facts.pop("category")


def _localities(facts: BySlot) -> None:
    if LOCALITY not in facts:
        return
    split = {row: str(fact).split(", ") for row, fact in facts.pop(LOCALITY).items()}
    countries = 2 * sum(values.is_country(parts[-1]) for parts in split.values()) > len(split)
    for row, (first, *rest) in split.items():
        found = {"city": first}
        if rest and countries:
            found["country"] = rest.pop()
        if rest:
            found["region"] = rest[-1]
        for slot, place in found.items():
            facts.setdefault(slot, {}).setdefault(row, place)


def _prices(facts: BySlot) -> None:
    """`single price` and `double price` make the price `["single 50", "double 75"]`."""
    by_kind = [slot for slot in facts if slot.endswith(" price")]
    by_kind = [
        slot for slot in by_kind if any(map(values.is_amount, map(str, facts[slot].values())))
    ]
    if not (by_kind or "price" in facts or "entrance fee" in facts):
        return
    currencies = facts.pop("currency", {})
    prices: dict[int, list[str]] = {}
    for slot in ("price" if "price" in facts else "entrance fee", *by_kind):
        kind = slot.removesuffix("price") if slot in by_kind else ""
        for row, fact in (facts.pop(slot) if kind else facts.get(slot, {})).items():
            currency = str(currencies.get(row, ""))
            amounts = (kind + values.priced(amount, currency) for amount in listed(fact))
            prices.setdefault(row, []).extend(amounts)
    facts["price"] = {row: _fact(amounts) for row, amounts in prices.items()}


def _hours(facts: BySlot) -> None:
    """A column for each day, or two, make the opening hours. A day with no cell is unknown."""
    week: dict[int, dict[str, str]] = {}
    for day, name in headings.DAYS.items():
        if not any(f"{name} {part}" in facts for part in ("hours", "opens", "closes")):
            continue
        facts.setdefault(HOURS, {})
        whole, opens, closes = (facts.pop(f"{name} {p}", {}) for p in ("hours", "opens", "closes"))
        for row, start in opens.items():
            ends = [] if closes.get(row, start) == start else listed(closes[row])
            whole.setdefault(row, "-".join(map(_without_seconds, [*listed(start), *ends])))
        for row, times in whole.items():
            week.setdefault(row, {})[day] = _rule(", ".join(listed(times)))
    for row, rules in week.items():
        days = [(day, rules.get(day, "unknown")) for day in headings.DAYS]
        facts[HOURS].setdefault(row, weekly_hours(days))


def _without_seconds(time: str) -> str:
    return time.removesuffix(":00") if time.count(":") == 2 else time


@lru_cache(4096)
def _rule(times: str) -> str:
    """One day's cell in OpenStreetMap's syntax. What can't be read is quoted."""
    rule = plain_hours.to_osm(times)
    if rule and " " not in rule:
        return "00:00-24:00" if rule == "24/7" else rule
    return 'unknown "{}"'.format(times.replace('"', "'"))


def weekly_hours(days: list[tuple[str, str]], period: str = "") -> str:
    """Each day's rule as one line, with the days that follow one another alike as a range."""
    runs: list[list[str]] = []
    order = list(headings.DAYS)
    for day, rule in days:
        if runs and runs[-1][2] == rule and order.index(runs[-1][1]) + 1 == order.index(day):
            runs[-1][1] = day
        else:
            runs.append([day, day, rule])
    rules = [f"{first}{f'-{last}' * (first != last)} {rule}" for first, last, rule in runs]
    rules = [f"{period} {rule}".strip() for rule in rules]
    spans = [span.split("-") for _, rule in days for span in rule.split(",") if rule[0].isdigit()]
    if all(len(span) < 2 or span[0] < span[1] for span in spans):
        return "; ".join(rules)
    # A rule after a comma adds to those before, so hours past midnight survive the next day's.
    return ", ".join(sorted(rules, key=lambda rule: rule[-1].isdigit()))


def unpack_facilities(facts: BySlot) -> set[str]:
    """Makes a yes of each item of a list, and gives their slots. What a list lacks is unknown."""
    lists = {row: _items(fact) for row, fact in facts.get("facilities", {}).items()}
    counts = Counter(item for items in lists.values() for item in items)
    short = {item for item in counts if item.count(" ") < MAX_WORDS_PER_FACILITY}
    if not counts or sum(counts[item] for item in short) < 0.9 * counts.total():
        return set()  # prose, which is read out as it stands
    slots = {item: _facility(item) for item in short if not values.is_code(item)}
    venues = Counter(slots[item] for items in lists.values() for item in items if slots.get(item))
    kept = {slot for slot, _ in venues.most_common(MAX_FACILITIES)}
    kept -= {
        s for s in kept & facts.keys() if any(f not in ("yes", "no") for f in facts[s].values())
    }
    facts["facilities"] = {}
    for row, items in lists.items():
        for item in items:
            if slots.get(item) in kept:
                facts.setdefault(slots[item], {}).setdefault(row, "yes")
        if rest := [item for item in items if slots.get(item) not in kept]:
            facts["facilities"][row] = cells.fact("facilities", rest)
    return kept


def _items(fact: Fact) -> list[str]:
    parts = (
        p for line in listed(fact) for p in line.replace("|", ",").replace(";", ",").split(",")
    )
    return list(filter(None, map(cells.text, parts)))


def _facility(item: str) -> str:
    """Its slot, or nothing where that would be taken for another, as `Telephone` would."""
    if slot := headings.known_words().facilities.get(key(item)):
        return slot
    slot = vocabulary().slot(item)
    if slot in ("wheelchair", "internet"):
        return slot
    own = own_slot(item)
    taken = own in vocabulary().slots or own in ("near", "fax") or slot in ("phone", "email")
    return "" if taken or len(own) > 60 else own
