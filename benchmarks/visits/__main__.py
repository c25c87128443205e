"""Plays batches of visits against a server, and grades every turn from the raw venue files."""

import argparse
import os
import time
from collections import Counter
from contextlib import ExitStack, nullcontext
from pathlib import Path

import httpx

from benchmarks.harness import Clock, running
from benchmarks.rig.servers import TOKEN
from benchmarks.visits import batches, report
from benchmarks.visits.checks import kind_of
from benchmarks.visits.play import RefusedError, Visitor, import_towns, post_office
from benchmarks.visits.towns import SOURCES, Town


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.visits", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of public data, which holds venues/")
    parser.add_argument("batches", type=Path, nargs="+")
    parser.add_argument("--show", choices=["failed", "all"], help="print these transcripts")
    parser.add_argument("--town", action="append", choices=SOURCES, help="only this town's visits")
    parser.add_argument("--url", help="a running server, whose token is CICERONE_ADMIN_TOKEN")
    parser.add_argument("--without-notes", action="store_true", help="leave the office files out")
    parser.add_argument("--json", type=Path, help="save the figures and transcripts here")
    parser.add_argument("--check", action="store_true", help="validate the batches; no server")
    return parser.parse_args()


def validate(visits, towns, offices):
    ids = Counter(visit.id for visit in visits)
    faults = [f"{name}: the id is used {count} times" for name, count in ids.items() if count > 1]
    for name, town in towns.items():
        batches.attach_notes(town, offices.get(name, {}))
        faults += [f"{name}: {f}" for f in batches.office_faults(town, offices.get(name, {}))]
    for visit in visits:
        found = batches.visit_faults(visit, towns[visit.town], offices.get(visit.town, {}))
        faults += [f"{visit.id}: {fault}" for fault in found]
    if faults:
        raise SystemExit("\n".join(faults))
    print(f"{len(visits)} sound visits:", dict(Counter(visit.town for visit in visits)))
    print("Checks:", dict(Counter(kind_of(t.check) for visit in visits for t in visit.turns)))


def wait_until_idle(pid):
    """New towns are indexed in the background, which is no cost of a turn."""
    while True:
        with Clock(pid) as clock:
            time.sleep(1)
        if clock.cpu < 0.1:
            return


def measure(arguments, visits, towns, offices):
    played, skipped = [], {}
    with ExitStack() as stack:
        server = None if arguments.url else stack.enter_context(running(worker=False))
        token = TOKEN if server else os.environ.get("CICERONE_ADMIN_TOKEN", TOKEN)
        http = httpx.Client(
            base_url=arguments.url or server.url,
            headers={"Authorization": f"Bearer {token}"},
            timeout=120,
        )
        import_towns(stack.enter_context(http), arguments.data, towns)
        for name, town in towns.items():
            offices[name] = post_office(http, name, offices.get(name, {}))
            batches.attach_notes(town, offices[name])
            http.post("/v1/turns", json={"town": name, "text": "somewhere nice"})  # loads it
        if server:
            wait_until_idle(server.process.pid)
        with Clock(server.process.pid) if server else nullcontext() as clock:
            for visit in visits:
                if lacking := [part for part in visit.needs if part not in offices[visit.town]]:
                    skipped[visit.id] = f"no {' or '.join(lacking)}"
                    continue
                try:
                    played.append(Visitor(http, visit, towns[visit.town]).play())
                except RefusedError as error:
                    skipped[visit.id] = f"a turn was refused: {error}"
    if arguments.show:
        report.print_transcripts(
            [visit for visit in played if arguments.show == "all" or not report.is_right(visit)]
        )
    for reason, count in Counter(skipped.values()).items():
        print(f"\nSkipped {count} of {len(visits)} visits: {reason}")
    if not played:
        raise SystemExit("No visit was played.")
    report.print_tables(played)
    requests = sum(len(turn.lines) // 2 for turn in report.turns_of(played))
    cpu_ms = clock and 1000 * clock.cpu / requests
    if clock:
        print(f"\nServer CPU: {cpu_ms:.1f} ms a turn, over {requests} turns")
    if arguments.json:
        report.save(arguments.json, played, skipped, cpu_ms)


def main():
    arguments = parse_arguments()
    visits = [visit for path in arguments.batches for visit in batches.read_visits(path)]
    visits = [visit for visit in visits if visit.town in (arguments.town or SOURCES)]
    towns = {name: Town.load(arguments.data, name) for name in sorted({v.town for v in visits})}
    offices = {} if arguments.without_notes else batches.read_offices(arguments.batches)
    if arguments.check:
        validate(visits, towns, offices)
    else:
        measure(arguments, visits, towns, offices)


if __name__ == "__main__":
    main()
