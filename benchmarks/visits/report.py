"""Prints and saves the grades of played visits."""

import json
from collections import Counter

from benchmarks.harness import header, row
from benchmarks.visits.checks import KINDS, Grade


def is_right(visit):
    return all(turn.verdict.grade is Grade.RIGHT for turn in visit.turns)


def shares(turns):
    counts = Counter(turn.verdict.grade for turn in turns)
    return {grade.name.lower(): counts[grade] / len(turns) for grade in Grade}


def turns_of(visits):
    return [turn for visit in visits for turn in visit.turns]


def print_transcripts(visits):
    for visit in visits:
        print(f"\n{visit.id} ({visit.town})")
        for turn in visit.turns:
            for said, answer in zip(turn.lines[::2], turn.lines[1::2], strict=True):
                print(f"  > {said}\n    {answer[:400]}")
            if turn.verdict.grade:
                print(f"    ** {turn.verdict.grade.name} [{turn.kind}] {turn.verdict.reason}")


def print_tables(visits):
    def cells(turns):
        return [len(turns), *(f"{share:.1%}" for share in shares(turns).values())]

    header("Check", "Turns", "Right", "Useless", "Wrong")
    for kind in KINDS:
        if turns := [turn for turn in turns_of(visits) if turn.kind == kind]:
            row(kind, *cells(turns))
    header("Town", "Visits", "Right throughout", "Turns", "Right", "Useless", "Wrong")
    for town in [*sorted({visit.town for visit in visits}), "all"]:
        own = [visit for visit in visits if town in (visit.town, "all")]
        row(town, len(own), f"{sum(map(is_right, own)) / len(own):.1%}", *cells(turns_of(own)))


def save(path, visits, skipped, cpu_ms):
    def described(turn):
        grade, reason = turn.verdict.grade.name.lower(), turn.verdict.reason
        return {"kind": turn.kind, "grade": grade, "reason": reason, "lines": turn.lines}

    results = {
        "visits_right": sum(map(is_right, visits)) / len(visits),
        "turns": shares(turns_of(visits)),
        "skipped": skipped,
        "cpu_ms_per_turn": cpu_ms,
        "visits": [
            {"id": v.id, "town": v.town, "turns": [*map(described, v.turns)]} for v in visits
        ],
    }
    path.write_text(json.dumps(results, indent=1, ensure_ascii=False), "utf-8")
