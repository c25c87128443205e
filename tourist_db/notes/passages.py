"""The passages of a note that questions are compared with, and their vectors."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from tourist_db.meaning.encoder import WIDTH, Vectors, encoder, unit
from tourist_db.notes.note import REVIEW, Note

_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:St|Mr|Dr|Mt)\.)\s+(?![a-z])|\s*\n\s*")


def sentences(text: str) -> list[str]:
    """A text's sentences, each as it was written.

    >>> sentences("Go to St. Anne's. It is free!")
    ["Go to St. Anne's.", 'It is free!']
    """
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def without_name(text: str, name: str) -> str:
    """The text with "it" for the venue's name, which would outweigh what is said of the venue."""
    if not name:
        return text
    return re.sub(rf"(?i)(?<!\w)(the )?{re.escape(name)}(?!\w)", "it", text)


def passages(note: Note, name: str) -> list[str]:
    """A review's sentences; of another note, its question and its text as one."""
    texts = sentences(note.text) if note.kind == REVIEW else [f"{note.question or ''} {note.text}"]
    return [without_name(text, name) for text in texts]


def embed(notes: Sequence[Note], names: Sequence[str]) -> list[Note]:
    """The notes with their vectors, a byte for each number. `names` are their venues'."""
    texts = [passages(note, name) for note, name in zip(notes, names, strict=True)]
    rows = {text: row for row, text in enumerate({text: 0 for own in texts for text in own})}
    vectors = encoder().vectors(list(rows))
    packed = np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    return [
        replace(note, vectors=packed[[rows[text] for text in own]].tobytes())
        for note, own in zip(notes, texts, strict=True)
    ]


def vectors_of(notes: Sequence[Note]) -> Vectors:
    """A row of unit length for each passage of the notes, in order."""
    packed = np.frombuffer(b"".join(note.vectors for note in notes), np.int8)
    return unit(packed.reshape(-1, WIDTH).astype(np.float32))
