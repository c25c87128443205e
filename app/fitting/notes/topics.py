"""The topics of `data/topics.txt`, and the public FAQs and questions labelled by their marks."""

import gzip
import json
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any
from zlib import crc32

from tourist_db.notes.terms import without_name, words_of


@dataclass(slots=True)
class Topic:
    name: str
    places: list[str]
    """Where it is asked: hotel, restaurant, sight or town."""
    question: str
    answer: str
    marks: list[list[str]]
    fitted: list[str] = field(default_factory=list)
    held_out: list[str] = field(default_factory=list)

    @property
    def family(self) -> str:
        return self.name.partition(".")[0]


@cache
def topics(file: str = "topics") -> list[Topic]:
    found: list[Topic] = []
    for line in files(__package__).joinpath(f"data/{file}.txt").read_text("utf-8").splitlines():
        if line.startswith(("-", "=")):
            paraphrases = found[-1].fitted if line[0] == "-" else found[-1].held_out
            paraphrases += line[2:].split(" | ")
        elif line and not line.startswith("#"):
            name, places, question, answer, marks = (part.strip() for part in line.split("::"))
            wanted = [mark.split("/") for mark in marks.split(" + ") if mark]
            found.append(Topic(name, places.split(), question, answer, wanted))
    return found


def topics_of(question: str, name: str = "", file: str = "topics") -> list[Topic]:
    """The topics whose marks a question holds. The first is its own."""
    text = f" {' '.join(without_name(words_of(question), name))} "

    def holds(form: str) -> bool:
        # A short mark has to be a whole word: "cat" is no "cater", and "spa" no "space".
        return f" {form}" in text and (len(form) > 3 or f" {form} " in text or f" {form}s " in text)

    return [t for t in topics(file) if t.marks and all(any(map(holds, forms)) for forms in t.marks)]


def read_lines(data: Path, name: str) -> list[dict[str, Any]]:
    with gzip.open(data / f"{name}.jsonl.gz") as lines:
        return [json.loads(line) for line in lines]


def is_held_out(venue: str) -> bool:
    """Half of the public venues are kept out of fitting."""
    return crc32(venue.upper().encode()) % 2 == 1
