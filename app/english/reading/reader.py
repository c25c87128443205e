"""Reads English in one town: the `Reader` that `app.understanding` asks for."""

from functools import cache
from importlib.resources import as_file

from app.dialogue.state import DialogueState
from app.english.glossary import DATA
from app.english.interpreting.clauses import interpret
from app.english.interpreting.tagged import Tagged
from app.english.reading.foreign import other_language
from app.english.reading.plain import is_plain
from app.english.reading.sentence import MaskedSentence
from app.english.reading.spotting import Spotter
from app.english.words import capitalised
from app.understanding.language import Encode, Interpretation
from app.understanding.mentions import Sentence
from app.understanding.tagger import Tagger
from cicerone.acts import LANGUAGE, Act
from tourist_db.town import Town


@cache
def tagger() -> Tagger:
    with as_file(DATA / "tagger.onnx") as model:
        return Tagger(model)


class EnglishReader:
    def __init__(self, town: Town) -> None:
        self.town = town
        self.spotter = Spotter(town)

    def sentence(self, text: str, encode: Encode) -> Sentence:
        return MaskedSentence(*self.spotter.spot(text), encode)

    def role(self, slot: str) -> str:
        return self.spotter.lexicon.role(slot)

    def is_plain(self, sentence: Sentence, state: DialogueState) -> bool:
        return is_plain(sentence, state, self.town)

    def interpret(
        self, text: str, sentence: Sentence, state: DialogueState, has_venue: bool
    ) -> Interpretation:
        words, mentions = sentence.words, sentence.mentions
        named = [m for m in mentions if m.slot in ("name", "place") and m.sense.source != "part"]
        if language := other_language(text, [w for m in named for w in words[m.start : m.end]]):
            return Interpretation([Act("request", LANGUAGE, language)])
        has_venue = has_venue or state.speaks_of_events
        clauses = tagger().tag(words, capitalised(text), has_venue)
        context = state, has_venue, self.town, self.spotter
        return interpret(Tagged(text, words, mentions, clauses, *context))
