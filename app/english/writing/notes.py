"""What the notes say, word for word and with its source; and that they say nothing."""

from collections.abc import Sequence

from app.dialogue.questions import Told
from app.english.words import NUMBERS
from app.english.writing.indirect import indirect
from app.english.writing.wording import join, sentence, title
from tourist_db.notes.finding import Quote
from tourist_db.notes.note import NOTICE
from tourist_db.notes.terms import words_of
from tourist_db.town import Town
from tourist_db.venue import Venue

LEANING_ON_THE_QUESTION = frozenset({"yes", "no", "nope", "sure", "certainly", "not", "only"})
FEW_WORDS = 4


def tell_notes(town: Town, told: Sequence[Told], phone_given: bool = False) -> str:
    """`phone_given`: the reply holds the venue's number already."""
    distinct = {each.quotes[0] if each.quotes else _unknown(each): each for each in told}
    sentences = [_found(each) if each.quotes else _unknown(each) for each in distinct.values()]
    unknown = [each for each in told if not each.quotes]
    if unknown and (who := _who_to_ask(town, unknown[-1].venue, phone_given)):
        sentences.append(who)
    return " ".join(sentences)


def _found(told: Told) -> str:
    if told.is_opinion:
        return _opinions(told)
    [quote], name = told.quotes, title(told.venue.name) if told.venue else ""
    if (note := quote.note) is None:
        return f"The description of {name} says: {_quoted(quote.text)}"
    if note.kind == NOTICE:
        source = f"a notice from {name if note.venue_id else 'the tourist office'}"
    else:
        source = name if note.venue_id else "the tourist office"
    words = words_of(quote.text) or [""]
    # A "yes" answers the note's own question, which may not be quite the visitor's.
    if note.question and (words[0] in LEANING_ON_THE_QUESTION or len(words) < FEW_WORDS):
        asked = "asked" if note.question.endswith("?") else "under"
        source = f'{asked} "{note.question}", {source}'
    said = f"{source} says: {_quoted(quote.text)}"
    if told.venue and note.venue_id is None:
        return f"I have nothing on that for {name} itself. {sentence(said)}"
    return sentence(said)


def _opinions(told: Told) -> str:
    """Each side with its count, starting with that of the review which answers best."""
    of = f" to {title(told.venue.name)}" if told.venue else ""
    if len(told.quotes) == 1:
        return f"One visitor{of} wrote: {_quoted(told.quotes[0].text)}"
    differ = {1, -1} <= {quote.leaning for quote in told.quotes}
    opening = f"{sentence(_number(len(told.quotes)))} visitors{of} mention that"
    sides = [_side(quote, told.quotes) for quote in told.quoted]
    return " ".join([f"{opening}, and they differ." if differ else f"{opening}.", *sides])


def _side(quote: Quote, quotes: Sequence[Quote]) -> str:
    count = sum(other.leaning == quote.leaning for other in quotes)
    mood = "pleased" if quote.leaning > 0 else "critical"
    if not quote.leaning:
        return f"One wrote: {_quoted(quote.text)}"
    if count == 1:
        return f"One was {mood}: {_quoted(quote.text)}"
    many = sentence(_number(count)) if count < len(quotes) else "Both" if count == 2 else "All"
    return f"{many} were {mood}, and one wrote: {_quoted(quote.text)}"


def _number(count: int) -> str:
    return next((word for word, digits in NUMBERS.items() if digits == str(count)), str(count))


def _quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text}"' if text[-1] in ".!?" else f'"{text}".'


def _unknown(told: Told) -> str:
    name = title(told.venue.name) if told.venue else None
    what = indirect(told.question[1] or "", name) or (f"that about {name}" if name else "that")
    return f"I'm afraid I don't know {what}."


def _who_to_ask(town: Town, venue: Venue | None, phone_given: bool) -> str:
    if venue and "phone" in venue.facts:
        number = "" if phone_given else f" on {join(venue.values('phone'), 'or')}"
        return f"You could ring them{number}."
    if venue and "website" in venue.facts:
        return f"Their website may say: {venue.first('website')}"
    if town.office.phone:
        return f"The tourist office may know, on {town.office.phone}."
    return "You could ask them there." if venue else "You could ask at the tourist office."
