"""The people to whom a town's visitors can turn."""

from msgspec import Struct

from tourist_db.public_holidays import PublicHolidays

EMERGENCY_NUMBERS = {
    "999": "GB IE HK",
    "911": "US CA MX AR",
    "000": "AU",
    "111": "NZ",
    "112": "AT BE BG CH CY CZ DE DK EE ES FI FR GR HR HU IN IS IT LI LT LU LV MT NL NO PL PT RO SE "
    "SI SK TR",
}
"""The countries in which one number reaches every service."""


class Office(Struct, frozen=True, omit_defaults=True):
    """It is true if there is a way to reach it."""

    name: str | None = None
    phone: str | None = None
    email: str | None = None
    address: str | None = None
    hours: str | None = None
    emergency: str | None = None
    """The number to ring in an emergency."""

    def __bool__(self) -> bool:
        return bool(self.phone or self.email or self.address)


def emergency_number(office: Office, timezone: str | None) -> str | None:
    """The operator's, or else that of the time zone's country."""
    country = PublicHolidays.of(timezone).country
    usual = (number for number, among in EMERGENCY_NUMBERS.items() if country in among.split())
    return office.emergency or next(usual, None)
