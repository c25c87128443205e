"""Brings events into a town's programme. Nothing is stored here."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from hashlib import blake2b

from cicerone.acts import canonical
from cicerone.errors import Invalid, TooLarge
from cicerone.wire.events import MAX_EVENTS, MAX_REPEATING, Event, EventReport
from cicerone.wire.towns import SkippedRow
from tourist_db.events import timing
from tourist_db.events.programme import Entry, Programme, Showing
from tourist_db.events.subjects import meanings_of
from tourist_db.moments import Span
from tourist_db.town import Town
from tourist_db.venue import Venue

SHOWN_PLACES = 10


@dataclass(slots=True)
class Listing:
    """Events as a request or a file gives them, by their row numbers."""

    events: list[tuple[int, Event]] = field(default_factory=list)
    skipped: list[SkippedRow] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    timezone: str | None = None
    """The one that the file says it is in."""


@dataclass(slots=True)
class Change:
    entries: list[Entry]
    """Those to store."""
    gone: set[str]
    report: EventReport


def plan(
    town: Town, programme: Programme, listing: Listing, timezone: str, replace: bool = False
) -> Change:
    """`replace`: the events that are not in the listing go."""
    if len(listing.events) > MAX_EVENTS:
        raise TooLarge(f"A town has at most {MAX_EVENTS:,} events. Leave out those that are over.")
    skipped, found, kept = [*listing.skipped], {}, set()
    for row, given in listing.events:
        try:
            event, venue = _placed(town, timing.checked(given, timezone))
        except Invalid as error:
            skipped.append(SkippedRow(row=row, reason=str(error)))
            kept.add(given.ref)
            continue
        ref = event.ref = event.ref or _ref(event)
        if ref in found:
            skipped.append(SkippedRow(row=row, reason=f"it has the same ref as another: {ref}."))
        else:
            found[ref] = event, venue.id if venue else None
    if replace and skipped and not found:
        raise Invalid(
            f"No event can be read, so none was replaced. Row {skipped[0].row}: {skipped[0].reason}"
        )
    held = programme.by_ref
    gone = held.keys() - found.keys() - kept if replace else set()
    after = {ref: entry.event for ref, entry in held.items() if ref not in gone}
    _check_size((after | {ref: event for ref, (event, _) in found.items()}).values())
    changed = [
        (event, venue_id)
        for ref, (event, venue_id) in found.items()
        if ref not in held or (held[ref].event, held[ref].venue_id) != (event, venue_id)
    ]
    meanings = meanings_of([event for event, _ in changed]) if changed else []
    entries = [Entry(*placed, meaning) for placed, meaning in zip(changed, meanings, strict=True)]
    added = len(found.keys() - held.keys())
    report = EventReport(
        added=added,
        updated=len(entries) - added,
        unchanged=len(found) - len(entries),
        removed=len(gone),
        dry_run=False,
        skipped=sorted(skipped, key=lambda skip: skip.row),
        notes=[*listing.notes, *_unplaced(event for event, _ in found.values())],
    )
    return Change(entries, gone, report)


def venue_of(town: Town, entry: Entry) -> Venue | None:
    """It follows the venue through edits and imports, and by name if that was made anew."""
    return town.venue(entry.venue_id) or _named(town, entry.event.venue or "")


def is_orphaned(town: Town, entry: Entry) -> bool:
    """Whether its venue has been deleted. It is then kept, and not offered."""
    return entry.venue_id is not None and venue_of(town, entry) is None


def on_offer(
    town: Town, span: Span | None = None, keep: Callable[[Entry], object] = bool
) -> Iterator[Showing]:
    """What is on within a span, or from now on, of the events that `keep` passes."""
    showings = town.programme.showings(town.clock.now(), span, keep)
    return (showing for showing in showings if not is_orphaned(town, showing.entry))


def as_listed(town: Town, entry: Entry) -> Event:
    """The event, under its venue's present name."""
    venue = venue_of(town, entry)
    return entry.event.model_copy(update={"venue": venue.name}) if venue else entry.event


def _named(town: Town, name: str) -> Venue | None:
    """A name that several venues share names none of them."""
    bare = canonical(name).removeprefix("the ")
    for spelling in (canonical(name), bare, f"the {bare}"):
        if namesakes := town.names.get(spelling):
            return town.venues[namesakes[0]] if len(namesakes) == 1 else None
    return None


def _placed(town: Town, event: Event) -> tuple[Event, Venue | None]:
    """Calendars write a venue with its address: "The Eel, 4 Quay Lane"."""
    given = event.venue or event.place or ""
    venue = _named(town, given) or _named(town, given.partition(",")[0])
    if venue:
        detail = event.place if event.venue else None
        return event.model_copy(update={"venue": venue.name, "place": detail}), venue
    place = ", ".join(filter(None, [event.venue, event.place]))[:300]
    return event.model_copy(update={"venue": None, "place": place or None}), None


def _ref(event: Event) -> str:
    identity = canonical(f"{event.title} {event.start} {event.venue or event.place}")
    return blake2b(identity.encode(), digest_size=8).hexdigest()


def _check_size(events: Iterable[Event]) -> None:
    repeating = [bool(event.repeats) for event in events]
    if len(repeating) > MAX_EVENTS or sum(repeating) > MAX_REPEATING:
        raise TooLarge(
            f"A town has at most {MAX_EVENTS:,} events, of which {MAX_REPEATING:,} repeat. Delete "
            "those that are over, or import with --replace."
        )


def _unplaced(events: Iterable[Event]) -> list[str]:
    places = list({e.place: None for e in events if e.place and not e.venue and e.latitude is None})
    if not places:
        return []
    more = f" and {len(places) - SHOWN_PLACES:,} more" if places[SHOWN_PLACES:] else ""
    return [
        "These name no one venue, so they are told as written, and nothing is found near them: "
        f"{'; '.join(places[:SHOWN_PLACES])}{more}."
    ]
