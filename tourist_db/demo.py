"""The demo town. It is fictitious: no venue, street or phone number in it is real."""

from importlib.resources import files

import msgspec

from tourist_db.notes.note import Note
from tourist_db.office import Office
from tourist_db.record import Customs
from tourist_db.venue import Venue

DEMO_TOWN = "demo"
DEMO_OFFICE = Office(
    phone="01632 960999",
    email="office@example.org",
    address="2 Market Square",
    hours="Mo-Sa 09:00-17:00",
)
DEMO_CUSTOMS = Customs(timezone="Europe/London", credit="A fictitious town", office=DEMO_OFFICE)


def demo_venues() -> list[Venue]:
    lines = files("tourist_db").joinpath("data/demo_town.jsonl").read_bytes()
    return msgspec.json.Decoder(Venue).decode_lines(lines)


def demo_notes() -> list[Note]:
    """Without vectors, so that a first start does not wait for the encoder."""
    lines = files("tourist_db").joinpath("data/demo_notes.jsonl").read_bytes()
    return msgspec.json.Decoder(Note).decode_lines(lines)
