"""Reads a batch of visits and its office file, and checks both against the raw venue files."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime

from benchmarks.visits.checks import KINDS, as_list, topics_of
from benchmarks.visits.predicates import NoVenueError, Scene, columns_of, terms
from benchmarks.visits.towns import SOURCES, Point, fold

OPTIONS = {"of", "to", "count", "least", "most"}
NOT_COLUMNS = {"*", "turn", "within", "open", "notes", "distance"}
OFFICE_ROUTES = {"notes": "notes", "closures": "notes", "events": "events"}


@dataclass
class Turn:
    text: str
    check: dict


@dataclass
class Visit:
    id: str
    town: str
    turns: list
    at: str | None = None
    position: list | None = None
    needs: list = field(default_factory=list)

    def scene(self, town):
        return Scene(town, self.position and Point(*self.position))


def read_visits(path):
    visits = []
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        try:
            if line.strip():
                fields = json.loads(line)
                visits.append(Visit(**fields | {"turns": [Turn(*t) for t in fields["turns"]]}))
                SOURCES[visits[-1].town]
        except (ValueError, TypeError, KeyError) as error:
            raise SystemExit(f"{path}, line {number}, is not a visit: {error!r}") from None
    return visits


def read_offices(batches):
    """`{town: {"notes": [...], ...}}`, from the `NAME.office.json` beside each batch."""
    offices = {}
    for path in (batch.with_suffix(".office.json") for batch in batches):
        for town, parts in json.loads(path.read_bytes()).items() if path.exists() else ():
            for part, items in parts.items():
                offices.setdefault(town, {}).setdefault(part, []).extend(items)
    return offices


def attach_notes(town, office):
    """Give each row the office's texts about it, as the column `notes`."""
    for note in office.get("notes", []) + office.get("closures", []):
        for row in town.named(note["venue"]) if "venue" in note else ():
            row.cells["notes"] = f"{row.cells.get('notes', '')} {fold(note['text'])}".strip()


def office_faults(town, office):
    for part, items in office.items():
        if part not in OFFICE_ROUTES:
            yield f"no part of an office is called {part}"
        for item in items:
            if (
                OFFICE_ROUTES.get(part) == "notes"
                and "venue" in item
                and not town.named(item["venue"])
            ):
                yield f"the venue of {item['ref']} is not in the files"


def visit_faults(visit, town, office):
    """What is amiss with a visit's checks. None of the messages holds a visitor's sentence."""
    columns = {column for row in town.rows for column in row.cells} | NOT_COLUMNS
    refs = {item.get("ref") for items in office.values() for item in items}
    yield from (
        f"needs {part}, which its office lacks" for part in visit.needs if part not in office
    )
    for number, turn in enumerate(visit.turns, 1):
        try:
            if visit.at and datetime.fromisoformat(visit.at).tzinfo is None:
                raise ValueError("`at` has no offset")
            faults = list(check_faults(turn.check, number, visit.scene(town), columns))
        except NoVenueError:
            faults = ["refers to a position or a venue that does not exist"]
        except (re.error, TypeError, ValueError, AttributeError, IndexError) as error:
            faults = [f"malformed: {error}"]
        if set(as_list(turn.check.get("source", []))) - refs:
            faults.append("no note has that ref")
        yield from (f"turn {number}: {fault}" for fault in faults)


def check_faults(check, number, scene, columns):
    if strange := set(check) - {*KINDS, *OPTIONS}:
        yield f"unknown keys {sorted(strange)}"
    if not set(check) & set(KINDS):
        yield "no check"
    for pattern in [*topics_of(check), *(check.get(k, "") for k in ("says", "never", "unknown"))]:
        re.compile(pattern)
    keys = (
        "offer",
        "list",
        "errands",
        "plan",
        "compare",
        "of",
        "same",
        "other",
        "cheaper",
        "closer",
    )
    targets = [each for key in keys for each in as_list(check.get(key, []))]
    places = [check[key] for key in ("to", "distance") if key in check]
    places += ["me"] if "closer" in check and "to" not in check else []
    unmet = [check["none"]] if isinstance(check.get("none"), dict) else []
    others = [check.get("yesno"), *topics_of(check).values(), *unmet]
    predicates = [p for p in targets + places + others if isinstance(p, dict)]
    named = [*as_list(check.get("tell", [])), *(check[k] for k in ("least", "most") if k in check)]
    used = {c for p in predicates for c in columns_of(p)} | {c for n in named for c in n.split("|")}
    if used - columns:
        yield f"unknown columns {sorted(used - columns)}"
    turns = [t for t in targets + places if isinstance(t, int)]
    turns += [turn for predicate in predicates for turn in turns_of(predicate)]
    if any(not 0 < turn < number for turn in turns):
        yield "refers to a turn that is not an earlier one"
    if number == 1 and "of" not in check and set(check) & {"tell", "yesno", "unknown", "distance"}:
        yield "asks about a venue before there is one"
    for place in places:
        if not isinstance(place, int) and not (isinstance(place, dict) and turns_of(place)):
            scene.point(place)
    for predicate in (p for p in predicates if not turns_of(p)):
        fitting = scene.fitting(predicate)
        if predicate in unmet and fitting:
            yield f"{len(fitting)} rows meet a predicate that none should"
        elif predicate in targets and not fitting:
            yield f"no row meets the predicate over {sorted(columns_of(predicate))}"


def turns_of(predicate):
    """The earlier turns that a predicate refers to."""
    turns = []
    for key, wanted in terms(predicate):
        if key == "turn":
            turns.append(as_list(wanted)[0])
        elif key == "within" and isinstance(wanted[1], int):
            turns.append(wanted[1])
        elif key == "within" and isinstance(wanted[1], dict):
            turns += turns_of(wanted[1])
    return turns
