"""Which of the words in towns' texts mean nearly the same as a visitor's word.

Words, not whole descriptions, are encoded: their number hardly grows with a town's size, all towns
share them, and the word that matched shows which sentence to quote.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from tourist_db.meaning.encoder import WIDTH, Vectors, encoder

MAX_WORDS = 24_000
"""Known at once, over all towns: 35 MiB. Any further words match only as they are spelled."""
ALIKE = 0.58
"""The least cosine of two words that have a bearing on each other."""
MAX_ALIKE = 40


@dataclass(slots=True, frozen=True)
class Alike:
    word: str
    similarity: float


class WordVectors:
    def __init__(self) -> None:
        self._words: list[str] = []
        self._vectors = np.empty((MAX_WORDS, WIDTH), np.float32)  # its pages come as they are used
        self._learning = threading.Lock()
        self._recall = lru_cache(1_024)(self._alike_among)

    def unknown(self, words: Sequence[str]) -> list[str]:
        """Those of these words that are new, as many as there is room for."""
        known = set(self._words)
        return [word for word in words if word not in known][: MAX_WORDS - len(known)]

    def learn(self, words: Sequence[str]) -> None:
        """Encode those of these words that are new, while there is room."""
        with self._learning:
            new, count = self.unknown(words), len(self._words)
            self._vectors[count : count + len(new)] = encoder().vectors(new)
            self._words += new

    def alike(self, word: str) -> list[Alike]:
        """The known words that are most like this one, the likest first."""
        return self._recall(word, len(self._words))

    def _alike_among(self, word: str, count: int) -> list[Alike]:
        similarities = self._vectors[:count] @ vector(word)
        close = np.flatnonzero(similarities >= ALIKE)
        ranked = close[np.argsort(-similarities[close])[:MAX_ALIKE]].tolist()
        return [Alike(self._words[row], similarities.item(row)) for row in ranked]


@lru_cache(2_048)
def vector(phrase: str) -> Vectors:
    """The vector of a word or a short phrase."""
    encoded: Vectors = encoder().vectors([phrase])[0]
    return encoded


WORD_VECTORS = WordVectors()
