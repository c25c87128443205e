"""What OpenStreetMap's tags mean to a visitor. The wiki's page for each key is the source."""

from collections.abc import Iterable, Mapping
from typing import Any

from tourist_db.importing.table import Table
from tourist_db.vocabulary import OSM_ID, vocabulary

SERVICES = {
    "toilets": "toilet",
    "atm": "cash machine",
    "parking": "car park",
    "taxi": "taxi rank",
    "bicycle rental": "bike hire",
    "luggage locker": "luggage storage",
    "left luggage": "luggage storage",
    "bus stop": "bus stop",
    "tram stop": "tram stop",
    "pharmacy": "pharmacy",
}
"""The types of everyday services, by their tags' values. These are kept even without a name."""
OTHER_TYPES = {"halt": "station", "bureau de change": "currency exchange"}
UNNAMED = {"toilet": "public toilet", "bike hire": "bike hire point"}
NOUNS = {"shop": "shop", "historic": "historic site", "tourism": "attraction"}
"""For `shop=yes` and the like."""
SIGHTS = frozenset({"castle", "palace", "monument", "ruins", "archaeological site", "fort"})
WHOLE_SHOPS = frozenset({"bakery", "supermarket", "mall", "kiosk", "butcher", "ice cream"})
NOT_PUBLIC = frozenset({"private", "no", "permit", "members", "residents", "employees", "military"})
GONE = ("disused", "abandoned", "demolished", "razed", "closed", "was", "proposed", "construction")

Tags = Mapping[str, str]


def is_osm(table: Table) -> bool:
    """Whether the columns are OpenStreetMap's tags, most of which mean nothing to a visitor."""
    ids = table.columns.get("@id") or table.columns.get("id") or {}
    named = "@id" in table.columns or "osm_id" in table.columns
    tagged = any(tag in table.columns for tag in vocabulary().osm_types)
    return tagged and (named or any(OSM_ID.fullmatch(str(cell)) for cell in ids.values()))


def with_tag(kinds: list[str], tag: str, values: Iterable[str]) -> list[str]:
    """A place's types, with those of one more tag.

    A restaurant may be a hotel or a castle too, but is no shop for selling jam. "Attraction" says
    least, so it goes last and keeps nothing out.
    """
    more = [kind for value in values if (kind := _kind(tag, value))]
    if tag != "tourism" and set(kinds) - {"attraction"}:
        more = [kind for kind in more if kind in SIGHTS]
    return sorted([*filter(None, kinds), *more], key=lambda kind: kind == "attraction")


def _kind(tag: str, value: str) -> str:
    """`shop=yes` is a shop and `shop=books` a books shop, but `shop=bakery` is a bakery."""
    if value in ("yes", "no"):
        return NOUNS.get(tag, "") if value == "yes" else ""
    if tag == "shop":
        return value if value in WHOLE_SHOPS else f"{value} shop"
    return SERVICES.get(value) or OTHER_TYPES.get(value) or value


def interpret(table: Table) -> None:
    """Skip the places that no visitor can use, and put the others' tags in plain terms."""
    rows: dict[int, dict[str, str]] = {number: {} for number in table.rows}
    for tag, cells in table.columns.items():
        for number, cell in cells.items():
            rows[number][tag] = str(cell).strip()
    for number, tags in rows.items():
        if reason := _unusable(tags):
            table.skipped[number] = reason
            for tag in tags:
                del table.columns[tag][number]
            continue
        for tag, value in _plain(tags).items():
            cells = table.columns.setdefault(tag, {})
            if value:
                cells[number] = value
            else:
                cells.pop(number, None)
    table.rows = [number for number in table.rows if number not in table.skipped]


def _service(tags: Tags) -> str | None:
    values = (tags.get(tag, "").replace("_", " ") for tag in vocabulary().osm_types)
    return next(filter(None, map(SERVICES.get, values)), None)


def _unusable(tags: Tags) -> str | None:
    access = tags.get("access")
    if access in NOT_PUBLIC or (access == "customers" and _service(tags)):
        return f"not open to the public (access={access})"
    types = vocabulary().osm_types
    if tags.get("shop") == "vacant" and "amenity" not in tags:
        return "no longer in use"
    for state in GONE:
        # An abandoned castle is still a sight.
        marked = tags.get(state) == "yes" and "historic" not in tags
        former = any(f"{state}:{tag}" in tags for tag in types) and tags.keys().isdisjoint(types)
        if marked or former:
            return f"not in use ({state})"
    return None


def _plain(tags: Tags) -> dict[str, Any]:
    """The cells to change. An empty value clears one."""
    changes: dict[str, Any] = {}
    name, english = tags.get("name"), tags.get("name:en")
    if english and english != name:
        changes |= {"name": english, "local name": name}
    elif not name and (service := _service(tags)):
        changes["name"] = _name_for(UNNAMED.get(service, service), tags)
    if tags.get("amenity") == "bank" and tags.get("atm") == "yes":
        changes["amenity"] = "bank;atm"
    if tags.get("tourism") == "information" and tags.get("information") in (
        "office",
        "visitor_centre",
    ):
        changes["tourism"] = "tourist office"
    if "description:en" in tags:
        changes["description"] = tags["description:en"]
    if (stars := tags.get("stars", "")).endswith(("S", "s")):  # "superior"
        changes["stars"] = stars[:-1].strip()
    if (internet := tags.get("internet_access", "no")) != "no":
        kind = f"{internet} only" if internet in ("terminal", "wired") else "yes"
        changes["internet_access"] = "paid" if tags.get("internet_access:fee") == "yes" else kind
    if price := tags.get("charge") or ("free" if tags.get("fee") == "no" else None):
        changes |= {"price": price, "charge": None, "fee": None}
    diets = [d for d in ("vegan", "vegetarian") if tags.get(f"diet:{d}") == "only"]
    if diets:
        changes["cuisine"] = ";".join(filter(None, [tags.get("cuisine"), *diets]))
    if "vegan" in diets:
        changes["diet:vegetarian"] = "yes"
    return {tag: value for tag, value in changes.items() if value or tag in tags}


def _name_for(noun: str, tags: Tags) -> str:
    """As in "Barclays cash machine" and "Mill Street car park"."""
    known_by = (tags.get(tag) for tag in ("brand", "addr:street", "operator", "network"))
    mark = next(filter(None, known_by), None)
    return f"{mark} {noun}" if mark else noun.capitalize()
