"""How well subjects find events, and what a turn costs in a town that has the most events allowed.

The listings and their subjects are model-written and model-labelled, and were not used for tuning.
"""

import time
from collections import Counter
from datetime import date, timedelta
from pathlib import Path

from benchmarks.harness import Clock, header, row, running
from cicerone import Act, ScoredActs, Turn
from cicerone.wire.events import MAX_EVENTS, MAX_REPEATING, Event
from tourist_db.events.subjects import meanings_of, subject_of

LISTINGS = Path(__file__).with_name("events.txt")
"""A title, a description and the subjects that it fits; `?` marks one that could go either way."""


def listings():
    for line in LISTINGS.read_text("utf-8").splitlines():
        title, description, labels = (part.strip() for part in line.split("|"))
        event = Event(title=title, description=description, start="2027-01-01")
        yield event, {label.strip() for label in labels.split(";")} - {""}


def subjects():
    labelled = list(listings())
    asked = {label.lstrip("?") for _, labels in labelled for label in labels}
    counts = Counter()
    for event, labels in labelled:
        [meaning] = meanings_of([event])
        for subject in asked - {label[1:] for label in labels if label.startswith("?")}:
            counts[subject in labels, subject_of(subject).fits(event, meaning)] += 1
    print(f"{len(labelled)} listings, {len(asked)} subjects")
    header("The event", "Offered as fitting", "Offered as a maybe", "Not offered")
    for name, fits in (("Fits", True), ("Does not", False)):
        row(name, *(counts[fits, verdict] for verdict in (True, None, False)))


def cost():
    samples = [event for event, _ in listings()]
    events = [
        samples[n % len(samples)].model_copy(
            update={
                "ref": str(n),
                "start": f"{date.today() + timedelta(n % 365)}T{10 + n % 12}:00",
                "repeats": "FREQ=WEEKLY" if n < MAX_REPEATING - 100 else None,
            }
        )
        for n in range(MAX_EVENTS - 100)
    ]
    header(f"With {len(events):,} events", "Server CPU")
    with running(worker=False) as server:
        with Clock(server.process.pid) as clock:
            server.client.events.add("demo", events)
        row("Adding them", f"{clock.cpu:.1f} s")
        time.sleep(1)
        for subject, when in ((None, "tonight"), ("jazz", "weekend"), ("curling", "next-month")):
            acts = [Act("request", "events", subject), Act("inform", "open", when)]
            with Clock(server.process.pid) as clock:
                for _ in range(20):
                    server.client.turn(Turn(slu=[ScoredActs(acts)]))
            row(f"A turn: {subject or 'anything'}, {when}", f"{clock.cpu * 50:.0f} ms")


if __name__ == "__main__":
    subjects()
    cost()
