"""English, as the rest of the server sees it. Nothing else of this folder is imported outside it.

A second language is a second folder that gives these names.
"""

from app.dialogue.belief.weights import TrackerWeights
from app.english.reading.reader import EnglishReader, tagger
from app.english.speech.aloud import spoken_form
from app.english.speech.endings import Ending, ending_of
from app.english.speech.priming import Primer, primer, words_in
from app.english.writing import opening_hours
from app.english.writing.phrasing import phrase
from app.english.writing.wishes import statuses
from app.understanding.model import LanguageModel
from app.understanding.parser import WordParser
from tourist_db.meaning.passages import Texts
from tourist_db.town import Town

__all__ = [
    "Ending", "Primer", "ending_of", "english_parser", "phrase", "primer", "spoken_form",
    "statuses", "tell_hours", "warm_up", "words_in",
]  # fmt: skip

INDEXED_IN_A_MOMENT = 60
"""Venues. The texts of a smaller town are indexed only when a visitor has a wish."""


def english_parser(
    town: Town, model: LanguageModel | None = None, weights: TrackerWeights | None = None
) -> WordParser:
    """A parser of English for one revision of a town, by default with the shipped models."""
    return WordParser(EnglishReader(town), model, weights)


def warm_up(town: Town) -> None:
    """Start on what a town's first wish would otherwise wait for."""
    tagger().tag(["hello"], frozenset(), has_venue=False)
    if len(town.venues) > INDEXED_IN_A_MOMENT:
        town.part(Texts).prepare_soon()


def tell_hours(hours: str) -> str:
    """A venue's opening hours as a sentence."""
    return opening_hours.tell_hours("it", hours)
