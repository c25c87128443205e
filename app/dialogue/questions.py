"""Questions in the visitor's own words, which no field answers: what the notes say to them."""

from msgspec import Struct

from app.dialogue.situation import Situation
from app.dialogue.state import Question
from cicerone.acts import QUESTION, UNKNOWN, Act
from tourist_db.notes import finding
from tourist_db.notes.finding import Quote
from tourist_db.notes.note import REVIEW
from tourist_db.venue import Venue


class Told(Struct, gc=False):
    """What is said to one question."""

    question: Question
    venue: Venue | None
    """What it was taken to be about. None: the town."""
    quotes: list[Quote]
    """All that was found, best first. Empty where the answer is not known."""

    @property
    def quoted(self) -> list[Quote]:
        """Those that the reply gives word for word: the best, and the best of each other side."""
        sides = {quote.leaning: quote for quote in reversed(self.quotes)}
        chosen = [q for q in self.quotes[1:] if q.leaning and sides[q.leaning] is q]
        return [*self.quotes[:1], *chosen]

    @property
    def is_opinion(self) -> bool:
        return any(quote.note and quote.note.kind == REVIEW for quote in self.quotes)

    @property
    def act(self) -> Act:
        """Its value is the ref of the first note."""
        if not self.quotes:
            return Act("inform", self.question[0], UNKNOWN)
        note = self.quotes[0].note
        return Act("inform", self.question[0], note.ref if note else finding.DESCRIPTION)


def tell(now: Situation, question: Question, venue: Venue | None) -> Told:
    """Look a question up, with every wording of it that the turn's N-best list held."""
    slot, words = question
    heard = now.observation.wordings.get(question) or {words or "": 1.0}
    if slot == QUESTION and venue:
        return Told(question, venue, finding.about_venue(now.town, venue, heard))
    quotes = finding.about_town(now.town, heard)
    # "How do we get to the airport?" may yet be answered by the hotel's own shuttle.
    if not quotes and venue and (quotes := finding.stated_by(now.town, venue, heard)):
        return Told(question, venue, quotes)
    return Told(question, None, quotes)
