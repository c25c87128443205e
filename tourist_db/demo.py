"""The demo town. It is fictitious: no venue, street or phone number in it is real."""

from importlib.resources import files

import msgspec

from tourist_db.record import Customs
from tourist_db.venue import Venue

DEMO_TOWN = "demo"
DEMO_CUSTOMS = Customs(timezone="Europe/London", credit="A fictitious town")


def demo_venues() -> list[Venue]:
    lines = files("tourist_db").joinpath("data/demo_town.jsonl").read_bytes()
    return msgspec.json.Decoder(Venue).decode_lines(lines)
