"""Recognises an utterance in another language than English."""

from collections.abc import Sequence
from functools import cache
from typing import Any

from app.english.words import english, split

MOSTLY_ENGLISH = 0.7
"""With this share of its words among the commonest English ones, a text is not looked at."""
SURE = 0.8
MIN_WORDS = 2
MAX_LETTERS = 300


def other_language(text: str, is_local: Sequence[str] = ()) -> str | None:
    """The ISO 639-1 code of the text's language, unless that is English or can't be told.

    `is_local` holds the text's words that name the town's venues and places.

    >>> other_language("Hallo, wir suchen ein Restaurant"), other_language("coq au vin for two")
    ('de', None)
    """
    words = [word for word in split(text) if word.isalpha()]
    own = [word for word in words if word not in is_local]
    unspaced = any(ord(letter) > 0x2E7F for word in own for letter in word[:1])
    plain = [word for word in own if word in english().everyday and len(word) > 2]
    strange = [word for word in own if word not in english().common]
    if not unspaced and (len(own) < MIN_WORDS or len(strange) <= (1 - MOSTLY_ENGLISH) * len(own)):
        return None
    if len(plain) >= len(strange) and len(plain) > 1:
        return None
    language, chance = _identifier().classify(text[:MAX_LETTERS].lower())
    return str(language) if language != "en" and chance >= SURE else None


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    from app.english.writing.other_languages import ONLY_ENGLISH

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(["en", *ONLY_ENGLISH])
    return identifier
