"""The vector of each term by itself. Terms are few beside notes, so each is encoded only once."""

import threading
from collections.abc import Sequence

import numpy as np

from tourist_db.meaning.encoder import WIDTH, Vectors, encoder

REMEMBERED = 60_000
"""90 MiB at most. Past that, the older half is forgotten."""

_known: dict[str, Vectors] = {}
_lock = threading.Lock()


def term_vectors(terms: Sequence[str]) -> Vectors:
    """A row of unit length for each term."""
    found = {term: _known.get(term) for term in terms}
    if new := [term for term, vector in found.items() if vector is None]:
        encoded = dict(zip(new, encoder().vectors(new), strict=True))
        found |= encoded
        with _lock:
            if len(_known) > REMEMBERED:
                for term in list(_known)[: REMEMBERED // 2]:
                    del _known[term]
            _known.update(encoded)
    return np.array([found[term] for term in terms], np.float32).reshape(-1, WIDTH)
