"""Places in schema.org's and DATAtourisme's JSON-LD, as records with the usual headings."""

from collections.abc import Mapping
from datetime import date
from functools import lru_cache
from typing import Any

from tourist_db.importing import cells, headings, kinds, nested, values
from tourist_db.importing.composing import weekly_hours
from tourist_db.vocabulary import HOURS, key

Node = dict[str, Any]

_ADDRESS = ("address", "isLocatedAt/address", "location/address")
_CONTACT = ("", "address/", "contactPoint/", "hasContact/", "hasBookingContact/")
_CITY = "isLocatedAt/address/hasAddressCity"
_GEO = ("geo/", "", "isLocatedAt/geo/", "location/geo/", "location/")
_SINGLE = {
    "id": ("@id", "identifier"),
    "name": ("name", "label", "title"),
    "description": (
        "description", "hasDescription/description", "hasDescription/shortDescription", "comment",
        "disambiguatingDescription", "abstract",
    ),
    "postcode": tuple(f"{at}/postalCode" for at in _ADDRESS),
    "city": (*(f"{at}/addressLocality" for at in _ADDRESS), "address/locality", _CITY),
    "county": (f"{_CITY}/isPartOfDepartment",),
    "region": ("address/addressRegion", f"{_CITY}/isPartOfDepartment/isPartOfRegion"),
    "country": ("address/addressCountry",),
    "phone": tuple(f"{at}telephone" for at in _CONTACT),
    "email": tuple(f"{at}email" for at in _CONTACT),
    "website": ("url", "address/url", "hasContact/homepage"),
    "latitude": tuple(f"{at}latitude" for at in _GEO),
    "longitude": tuple(f"{at}longitude" for at in _GEO),
    "stars": ("starRating/ratingValue", "starRating"),
    "capacity": ("maximumAttendeeCapacity", "allowedPersons"),
    "dogs": ("petsAllowed", "isLocatedAt/petsAllowed", "hasFeature/petsAllowed"),
    "wheelchair": ("reducedMobilityAccess",),
    "internet": ("isLocatedAt/internetAccess", "hasFeature/internetAccess"),
    "check in": ("checkinTime",),
    "check out": ("checkoutTime",),
}  # fmt: skip
"""Where each heading's value may be, the best place first."""
_SEVERAL = {
    "food": ("servesCuisine", "providesCuisineOfType"),
    "payment": ("paymentAccepted", "offers/acceptedPaymentMethod"),
    "languages": ("availableLanguage",),
}
_READ_OTHERWISE = (
    "additionalType", "aggregateRating", "amenityFeature", "numberOfRooms", "offers",
    "openingHours", "openingHoursSpecification", "priceRange", "hasTheme",
)  # fmt: skip
_NOT_FACTS = ("image", "photo", "logo", "video", "review", "additionalProperty", "category")
_TAKEN = frozenset(
    key(path.partition("/")[0])
    for paths in (*_SINGLE.values(), *_SEVERAL.values(), _READ_OTHERWISE, _NOT_FACTS)
    for path in paths
)
MIN_SHARE_OF_TOP_RATE = 0.25
_LODGINGS = frozenset({"LodgingBusiness", "Accommodation", "Hotel", "BedAndBreakfast"})
_EXTRAS = frozenset({"tax", "taxe", "supplement", "deposit", "caution", "cleaning", "extra"})
_DAYS = {name: day for day, name in headings.DAYS.items()} | {"publicholidays": "PH"}
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def short(name: object) -> str:
    """`Hotel` of `schema:Hotel` and of `https://schema.org/Hotel`."""
    return str(name).replace("#", "/").replace(":", "/").rpartition("/")[2]


@lru_cache(1024)
def _member(name: str) -> str:
    return name if name.startswith("@") else key(short(name))


def classes(node: Node) -> list[str]:
    return [short(name) for name in _listed(node.get("@type"))]


def _listed(value: Any) -> list[Any]:
    return value if type(value) is list else [] if value is None else [value]


class Place:
    """One node, whose references to others in its graph are followed."""

    def __init__(self, node: Node, graph: Mapping[str, Node]) -> None:
        self.node, self._graph = node, graph
        self._members: dict[str, list[Any]] = {}
        for name, value in node.items():
            self._members.setdefault(_member(name), []).append(value)
        self._parts: dict[str, list[Place]] = {}
        self.has_unusable_hours = False

    def _at(self, path: str) -> list[Any]:
        """The values at the end of a path such as `address/postalCode`."""
        step, _, rest = path.partition("/")
        found = self._members.get(_member(step), [])
        if not (rest and found):
            return found
        if step not in self._parts:
            self._parts[step] = [part for value in found for part in self._nodes(value)]
        return [value for part in self._parts[step] for value in part._at(rest)]

    def _nodes(self, value: Any) -> list["Place"]:
        found = (item for item in _listed(value) if type(item) is dict)
        return [Place(self._graph.get(str(n.get("@id")), {}) | n, self._graph) for n in found]

    def parts(self, *paths: str) -> list["Place"]:
        return [part for path in paths for value in self._at(path) for part in self._nodes(value)]

    def texts(self, *paths: str) -> list[str]:
        """Every value as text, those in English first. A node stands for its name."""
        found = [value for path in paths for value in self._at(path)]
        if len(found) > 1:
            found.sort(key=lambda value: not nested.has_english(value))
        texts = []
        for value in found:
            plain = nested.in_one_language(value)
            texts += [cells.spelled(item) for item in _listed(plain) if type(item) is not dict]
            for part in self._nodes(plain):
                names = [name for path in ("name", "label") for name in part._at(path)]
                texts += map(cells.spelled, _listed(nested.simplest(names[0] if names else None)))
        return [text for text in texts if text.strip()]

    def text(self, *paths: str) -> str:
        return next(iter(self.texts(*paths)), "")

    def record(self) -> Node:
        record: Node = {heading: self.text(*paths) for heading, paths in _SINGLE.items()}
        record |= {heading: self.texts(*paths) for heading, paths in _SEVERAL.items()}
        for heading in ("food", "payment"):
            record[heading] = [_spelled_out(text) for text in record[heading]]
        streets = self.texts(*(f"{at}/streetAddress" for at in _ADDRESS))
        bands = [text for text in self.texts("priceRange") if values.is_price_band(text)]
        record |= {
            "type": [kind for kind in kinds.of_classes(classes(self.node)) if kind != "place"],
            "address": list(dict.fromkeys(streets)) or self.text("address"),
            "stars": record["stars"] or self._classification(),
            "rating": self._rating(),
            "price range": bands,
            "price": self._price(),
            "rooms": values.number(self.text("numberOfRooms")),
            "facilities": self._facilities(),
            "category": self.texts("hasTheme", "hasNeighborhood"),
        }
        record[HOURS] = self._hours()
        remarks = "; ".join(self.texts("openingHours"))
        record["details" if record[HOURS] else HOURS] = remarks
        return {heading: value for heading, value in (self._others() | record).items() if value}

    def _others(self) -> Node:
        """A publisher's own members, to be recognised as any column is."""
        own = {
            _spelled_out(short(name)): value for name, value in self.node.items() if name[:1] != "@"
        }
        is_datatourisme = "PointOfInterest" in classes(self.node)
        return {} if is_datatourisme else {n: v for n, v in own.items() if key(n) not in _TAKEN}

    def _classification(self) -> str:
        counts = map(values.star_count, self.texts("hasReview/hasReviewValue"))
        return next(filter(None, counts), "")

    def _rating(self) -> str:
        score = self.text("aggregateRating/ratingValue")
        best = values.number(self.text("aggregateRating/bestRating"))
        return f"{score}/{best}" if score and best not in ("", "5") else score

    def _facilities(self) -> list[str]:
        features = [part for part in self.parts("amenityFeature") if part.text("value") != "no"]
        # Some platforms put a feature's group before it: `view_lakeView`.
        names = [part.text("name").rpartition("_")[2] for part in features]
        plain = [text for value in self._at("amenityFeature") for text in _listed(value)]
        names += [text for text in plain if type(text) is str]
        return [_spelled_out(name) for name in names if name] + self.texts("hasFeature/features")

    def _price(self) -> str:
        """From the lowest amount to the highest, leaving out extras and reduced rates."""
        offers = self.parts("offers", "offers/priceSpecification", "offers/price")
        ranges = [
            found for offer in offers if offer._is_main_rate() and (found := offer._amounts())
        ]
        if ranges and not _LODGINGS.isdisjoint(classes(self.node)):
            # Lodgings list their tourist tax and extras unlabelled, among the rates of their rooms.
            least = MIN_SHARE_OF_TOP_RATE * max(map(min, ranges))
            ranges = [amounts for amounts in ranges if max(amounts) >= least]
        if ranges:
            ends = min(map(min, ranges)), max(map(max, ranges))
            span = "-".join(dict.fromkeys(f"{end:.2f}".removesuffix(".00") for end in ends))
            currencies = (offer.text("priceCurrency", "currency") for offer in offers)
            return values.priced(span, next(filter(None, currencies), None))
        policies = [offer.text("hasEligiblePolicy") for offer in offers]
        if self.text("isAccessibleForFree") == "yes" or "Free" in policies:
            return "free"
        worded = self.texts("priceRange", "offers/description")
        return next((t for t in worded if values.is_amount(t) or values.is_price_symbols(t)), "")

    def _is_main_rate(self) -> bool:
        policy = self.text("hasEligiblePolicy").lower()
        label = headings.words_of(" ".join(self.texts("name", "hasPricingOffer")))
        return (not policy or "base" in policy or "full" in policy) and _EXTRAS.isdisjoint(label)

    def _amounts(self) -> list[float]:
        found = self.texts("price", "minPrice", "maxPrice", "lowPrice", "highPrice", "amount")
        return [float(text) for text in found if text.replace(".", "", 1).isdecimal()]

    def _hours(self) -> str:
        """Hours for dates that have passed, or can't be read, are left out."""
        periods: dict[str, dict[str, list[str]]] = {}
        for rule in self.parts(
            "openingHoursSpecification", "isLocatedAt/openingHoursSpecification"
        ):
            start, end = (_date(rule.text(name)) for name in ("validFrom", "validThrough"))
            opens, closes = rule.text("opens")[:5], rule.text("closes")[:5]
            misdated = (rule.text("validFrom") and not start) or (
                rule.text("validThrough") and not end
            )
            if misdated:
                self.has_unusable_hours = True
                return ""
            if end and end < date.today():
                self.has_unusable_hours = True
            elif opens:
                times = f"{opens}-{closes}".replace("-23:59", "-24:00") if closes else f"{opens}+"
                week = periods.setdefault(_period(start, end), {})
                for day in rule._days():
                    week.setdefault(day, []).append("off" if times == "00:00-00:00" else times)
        rules = [] if "" in periods or not periods else ["24/7 unknown"]
        for period, week in sorted(periods.items()):
            # A day that is not listed is closed, unless it has hours all the year round.
            days = [day for day in headings.DAYS if day in week or not (period and "" in periods)]
            daily = [(day, ",".join(sorted(set(week.get(day, ["off"]))))) for day in days]
            rules.append(weekly_hours(daily, period))
            rules += [f"{period} PH {','.join(week['PH'])}".strip()] if "PH" in week else []
        return "; ".join(filter(None, rules))

    def _days(self) -> list[str]:
        names = self.texts("dayOfWeek") or self.texts("dayOfWeek/@id")
        found = [_DAYS.get(short(name).lower()) for name in names]
        return [day for day in found if day] if names else list(headings.DAYS)


def _spelled_out(text: str) -> str:
    return " ".join(headings.words_of(text)) if text.isalpha() and text[0].islower() else text


def _date(text: str) -> date | None:
    try:
        return date.fromisoformat(text[:10])
    except ValueError:
        return None


def _period(start: date | None, end: date | None) -> str:
    """As OpenStreetMap's syntax has it. Nothing for hours that hold from now on."""
    if not end and (not start or start <= date.today()):
        return ""
    first, last = (
        f"{day.year} {_MONTHS[day.month - 1]} {day.day:02}"
        for day in (start or date(2000, 1, 1), end or date(2999, 12, 31))
    )
    return first if first == last else f"{first}-{last}"
