"""Which days are public holidays in a town, as far as that can be told."""

from collections.abc import Iterable
from datetime import date, timedelta
from functools import cache, lru_cache
from importlib.resources import files

from msgspec import Struct

from tourist_db.vocabulary import key


class _Year(Struct, frozen=True):
    certain: frozenset[date]
    possible: dict[date, str]
    """With their English names."""


class PublicHolidays(Struct, frozen=True):
    """The holidays of a country, or of some of its regions."""

    country: str | None
    regions: tuple[str, ...] = ()
    """Their codes. Empty where the town could lie in any."""

    @classmethod
    def of(cls, timezone: str | None, places: Iterable[str] = ()) -> "PublicHolidays":
        """Those of a time zone's country, narrowed to any of its regions among `places`."""
        country = _countries().get(timezone or "")
        named = {key(place) for place in places}
        codes = _regions(country) if country and named else {}
        return cls(country, tuple(sorted({codes[name] for name in named & codes.keys()})))

    def holds(self, day: date) -> bool | None:
        """None for a holiday of only some regions, a substitute day, or an unknown country."""
        if (year := _year(self, day.year)) is None:
            return None
        return day in year.certain or (None if day in year.possible else False)

    def name(self, day: date) -> str | None:
        """The name of a day that is surely a holiday."""
        year = _year(self, day.year)
        return year.possible[day] if year and day in year.certain else None

    def next(self, since: date, name: str = "") -> date | None:
        """The first holiday from this day on whose name holds `name`; with none, a certain one."""
        for year in filter(None, (_year(self, since.year + ahead) for ahead in (0, 1))):
            for day in sorted(year.possible):
                named = key(name) in key(year.possible[day]) if name else day in year.certain
                if named and day >= since:
                    return day
        return None

    def easter(self, year: int) -> date:
        """Easter Sunday, by the church whose Easter Monday the country keeps."""
        from dateutil.easter import easter

        monday = self.next(date(year, 1, 1), "easter monday")
        western: date = easter(year)
        return monday - timedelta(days=1) if monday and monday.year == year else western


@cache
def _countries() -> dict[str, str]:
    lines = files("tzdata").joinpath("zoneinfo/zone.tab").read_text("utf-8").splitlines()
    return {line.split("\t")[2]: line[:2] for line in lines if not line.startswith("#")}


@cache
def _regions(country: str) -> dict[str, str]:
    """The code of each region, by its names and by that code."""
    import holidays

    try:
        listing = holidays.country_holidays(country)
    except NotImplementedError:
        return {}
    names = {code: code for code in listing.subdivisions} | listing.subdivisions_aliases
    return {key(name): code for name, code in names.items()}


@lru_cache(256)
def _year(calendar: PublicHolidays, year: int) -> _Year | None:
    if calendar.country is None:
        return None
    import holidays

    try:
        national = holidays.country_holidays(calendar.country)
    except NotImplementedError:
        return None
    if not national.start_year <= year <= national.end_year:
        return None
    language = "en_US" if "en_US" in national.supported_languages else None
    regions = calendar.regions or national.subdivisions or (None,)
    actual, substituted = (
        [
            holidays.country_holidays(
                calendar.country, region, year, expand=False, observed=observed, language=language
            )
            for region in regions
        ]
        for observed in (False, True)
    )
    certain = frozenset(actual[0]).intersection(*actual, *substituted)
    return _Year(
        certain, {day: name for one in (*substituted, *actual) for day, name in one.items()}
    )
