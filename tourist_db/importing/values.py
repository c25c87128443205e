"""Single values in the form that their slot has. Tidying one again leaves it as it is."""

import unicodedata
from functools import cache
from html.parser import HTMLParser
from importlib.resources import files

from tourist_db.importing import cells
from tourist_db.vocabulary import key, vocabulary

PRICE_BANDS = {"1": "cheap", "2": "moderate", "3": "expensive", "4": "expensive"}
_INLINE_TAGS = frozenset({"a", "b", "i", "u", "em", "strong", "span", "font", "sup", "sub"})
_OTHER_COUNTRY_NAMES = ("USA", "UK", "United Kingdom", "England", "Scotland", "Wales")


class _PlainText(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.parts: list[str] = []

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _INLINE_TAGS:
            self.parts.append(" ")

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self.parts.append(data)


def without_html(line: str) -> str:
    """
    >>> without_html("<p>Tea &amp; <b>cake</b>.</p><p>Under 5s < 1 m free.</p>")
    'Tea & cake. Under 5s < 1 m free.'
    """
    while any(mark in line.lower() for mark in ("</", "/>", "<br", "<p>", "<li>", "<img ")):
        parser = _PlainText()
        parser.feed(line)
        parser.close()
        before, line = line, cells.text("".join(parser.parts))
        if len(line) >= len(before):
            break
    return line


def is_number(line: str) -> bool:
    return line.isascii() and line.replace(",", "").replace(".", "").isdigit()


def is_amount(line: str) -> bool:
    return any(map(str.isdigit, line))


def is_price_symbols(line: str) -> bool:
    return all(unicodedata.category(character) == "Sc" for character in line)


def is_price_band(line: str) -> bool:
    bands = vocabulary().synonyms({"pricerange": {line: 1}})
    plain = line.lower() in (*PRICE_BANDS.values(), "free")
    return plain or (bool(bands) and not is_price_symbols(line))


def is_code(line: str) -> bool:
    """`3.2.1`, `A12` and `sui_010112` are codes, and `B&B` and `4 star hotel` are not."""
    digits = sum(map(str.isdigit, line))
    return digits > 0 and digits >= sum(map(str.isalpha, line))


def number(line: str) -> str:
    """`3.0` as `3`, and `4,5` as `4.5`. `1,200` and `1.200` could be thousands, and stay."""
    whole, _, decimals = line.replace(",", ".").partition(".")
    if not (whole.isdecimal() and decimals.isdecimal()) or len(decimals) == 3:
        return line
    return f"{whole}.{decimals}".rstrip("0").rstrip(".") if int(decimals) else whole


def amount(line: str) -> str:
    """A bare number as spreadsheets may write it: `1.2E+03`, `20.0`, `1 200`. Others stay."""
    plain = unicodedata.normalize("NFKC", line)
    first, *groups = plain.split(" ")
    if all(group[:3].isdecimal() and not group[3:4].isdecimal() for group in groups):
        plain = "".join([first, *groups])
    mantissa, _, exponent = plain.upper().partition("E+")
    if mantissa.replace(".", "", 1).isdecimal() and exponent.isdecimal() and len(exponent) < 3:
        return f"{float(plain):.15g}"
    return plain.removesuffix(".0") if is_number(plain) else line


def star_count(line: str) -> str | None:
    """The number in `3.0`, `3 Stars`, `4 étoiles`, `3*` or `***`."""
    marks = line.replace(" ", "")
    if not marks.strip("*★⭐"):
        return str(len(marks))
    count, _, word = line.rstrip("*★⭐ ").replace("-", " ").partition(" ")
    is_stars = not word or vocabulary().slot(word.removesuffix("s") + "s") == "stars"
    is_stars = is_stars or vocabulary().slot(word) == "stars"
    return number(count) if is_stars and is_number(count) and len(number(count)) < 4 else None


def stars(line: str) -> str:
    return star_count(line) or line


def price_band(line: str) -> str:
    return "cheap" if line.lower() == "inexpensive" else PRICE_BANDS.get(number(line), line)


def priced(line: str, currency: str | None) -> str:
    """An amount or a range that states no currency gets the file's."""
    line = amount(line)
    if not currency or not all(is_number(part.strip()) for part in line.split("-")):
        return line
    return f"{currency}{line}" if is_price_symbols(currency) else f"{line} {currency}"


@cache
def _countries() -> dict[str, str]:
    lines = files("tzdata").joinpath("zoneinfo/iso3166.tab").read_text("utf-8").splitlines()
    names = dict(line.split("\t") for line in lines if not line.startswith("#"))
    return names | {"GB": "United Kingdom", "KR": "South Korea"}


def country(line: str) -> str:
    return _countries().get(line.upper(), line)


@cache
def _country_keys() -> frozenset[str]:
    return frozenset(map(key, (*_countries().values(), *_OTHER_COUNTRY_NAMES)))


def is_country(line: str) -> bool:
    return key(line) in _country_keys()
