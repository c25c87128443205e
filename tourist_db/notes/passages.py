"""The passages of a note that questions are compared with, and their vectors."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from tourist_db.meaning.encoder import WIDTH, Vectors, encoder, unit
from tourist_db.notes.note import REVIEW, Note
from tourist_db.notes.terms import terms_of, without_name, words_of

GIST_TERMS = 24
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Z]\.)(?<!\b(?:St|Mr|Dr|Mt)\.)\s+(?![a-z])|\s*\n\s*")


def sentences(text: str) -> list[str]:
    """A text's sentences, each as it was written.

    >>> sentences("Go to St. Anne's. It is free!")
    ["Go to St. Anne's.", 'It is free!']
    """
    return [sentence for sentence in _SENTENCE_END.split(text) if sentence]


def embed(notes: Sequence[Note], names: Sequence[str]) -> list[Note]:
    """The notes with their vectors, a byte for each number. `names` are their venues'.

    Reviews get none. They are long and many, and are found as well by their terms alone.
    """
    texts = {
        note.ref: _gist(note, name)
        for note, name in zip(notes, names, strict=True)
        if note.kind != REVIEW and not note.vectors
    }
    if not texts:
        return list(notes)
    distinct = list(dict.fromkeys(texts.values()))
    vectors = encoder().vectors(distinct)
    packed = np.rint(127 * vectors / np.abs(vectors).max(axis=1, keepdims=True)).astype(np.int8)
    vector_of = {text: row.tobytes() for text, row in zip(distinct, packed, strict=True)}
    return [
        replace(note, vectors=vector_of[texts[note.ref]]) if note.ref in texts else note
        for note in notes
    ]


def _gist(note: Note, name: str) -> str:
    """A note's first terms. They are encoded in a third of the time that its whole text takes."""
    words = without_name(words_of(f"{note.question or ''} {note.text}"), name)
    return " ".join(terms_of(words)[:GIST_TERMS])


def vectors_of(notes: Sequence[Note]) -> Vectors:
    """A row of unit length for each passage of the notes, in order."""
    packed = np.frombuffer(b"".join(note.vectors for note in notes), np.int8)
    return unit(packed.reshape(-1, WIDTH).astype(np.float32))
