"""How well the console's inferred success agrees with the visits benchmark.

python -m benchmarks.inference DATA_FOLDER benchmarks/visits/batches/first.jsonl [--show]

Every visit is played twice: with the office's notes, and with them taken away.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import header, row, running
from benchmarks.visits import batches, report
from benchmarks.visits.play import PlayedVisit, Visitor, import_towns, post_office
from benchmarks.visits.towns import Town

HONEST_REFUSALS = {"unknown", "none", "admit"}
"""Checks that a reply passes by saying that the guide does not know, or that nothing fits."""


@dataclass
class Judged:
    played: PlayedVisit
    can_be_served: bool
    ending: str

    @property
    def right(self):
        return report.is_right(self.played)

    @property
    def served(self):
        return self.right and self.can_be_served

    @property
    def inferred(self):
        return self.ending == "venue"


def play(http, visits, towns):
    for visit in visits:
        visitor = Visitor(http, visit, towns[visit.town])
        played = visitor.play()
        review = http.get(f"/v1/review/dialogues/{visitor.dialogue['dialogue_id']}").json()
        refused = any(HONEST_REFUSALS & set(turn.check) for turn in visit.turns)
        yield Judged(played, not refused, review["summary"]["ending"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("batches", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print the visits that they differ on")
    options = parser.parse_args()
    visits = [visit for path in options.batches for visit in batches.read_visits(path)]
    towns = {name: Town.load(options.data, name) for name in sorted({v.town for v in visits})}
    offices = batches.read_offices(options.batches)
    with running(worker=False) as server:
        http = server.operator
        import_towns(http, options.data, towns)
        for name, town in towns.items():
            batches.attach_notes(town, offices.get(name, {}))
        runs = {"Taken away": list(play(http, visits, towns))}
        for name in towns:
            post_office(http, name, offices.get(name, {}))
        runs["Posted"] = list(play(http, visits, towns))
    if options.show:
        for visit in runs["Posted"]:
            if visit.served != visit.inferred:
                report.print_transcripts([visit.played])
                print(f"    Inferred: {visit.ending}")
    header("Notes", "Visits", "Right throughout", "Served", "Inferred", "Agree with served")
    for name, judged in runs.items():
        shares = [[v.right, v.served, v.inferred, v.served == v.inferred] for v in judged]
        means = (sum(column) / len(judged) for column in zip(*shares, strict=True))
        row(name, len(judged), *(f"{mean:.1%}" for mean in means))


if __name__ == "__main__":
    main()
