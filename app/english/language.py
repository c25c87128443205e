"""English, as the rest of the server sees it."""

from app.dialogue.belief.weights import TrackerWeights
from app.english.reading.reader import EnglishReader, tagger
from app.understanding.model import LanguageModel
from app.understanding.parser import WordParser
from tourist_db.meaning.passages import Texts
from tourist_db.town import Town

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
        town.part(Texts).prepare()
