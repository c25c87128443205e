"""What every reader of events ends with: raw fields to a checked `Event`, or a skipped row."""

from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any

from pydantic import ValidationError

from cicerone.errors import Invalid
from cicerone.wire.events import Event
from cicerone.wire.towns import SkippedRow
from tourist_db.events.editing import Listing
from tourist_db.importing import cells
from tourist_db.importing.values import without_html

Fields = dict[str, Any]
"""Those of an `Event`, and perhaps an `end time` in place of `end`."""

_LONGEST = {"description": 5000, "category": 300, "place": 300, "price": 300}
_CALLED_OFF = ("cancelled", "canceled", "postponed")


def add(listing: Listing, row: int, events: Iterable[Fields]) -> None:
    """`events` is lazy, so that a fault in making them skips only this row."""
    try:
        listing.events += [(row, _event(fields)) for fields in events]
    except ValidationError as error:
        fault = error.errors()[0]
        reason = f"{fault['loc'][0]}: {fault['msg'].lower()}."
        listing.skipped.append(SkippedRow(row=row, reason=reason))
    except (Invalid, ValueError, TypeError, OverflowError) as error:
        listing.skipped.append(SkippedRow(row=row, reason=str(error)[:300]))


def _event(fields: Fields) -> Event:
    fields = dict(fields)
    if closes := fields.pop("end time", None):
        start = datetime.fromisoformat(fields["start"])
        end = datetime.fromisoformat(f"{start.date()}T{closes}").replace(tzinfo=start.tzinfo)
        fields["end"] = (end + timedelta(days=end < start)).isoformat()
    for name in ("title", "venue", "place", "price", "category", "description"):
        fields[name] = without_html(
            cells.text(cells.spelled(fields.get(name))[: cells.MAX_CHARACTERS])
        )
    for name in ("latitude", "longitude"):
        fields[name] = cells.text(fields.get(name)).replace(",", ".")
    for name, longest in _LONGEST.items():
        fields[name] = (fields.get(name) or "")[:longest]
    # Many calendars say it only in the title: "CANCELLED: Folk Night", "Folk Night (postponed)".
    words = [word.strip("()[]*:-!") for word in fields["title"].lower().split()]
    if words[1:] and (words[0] in _CALLED_OFF or words[-1] in _CALLED_OFF):
        fields["cancelled"] = True
    return Event.model_validate({k: v for k, v in fields.items() if v not in ("", None)})
