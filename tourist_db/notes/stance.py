"""Which way a text leans: whether a FAQ says yes or no to a thing, and whether a review praises."""

import re
from collections.abc import Collection

from tourist_db.notes.note import Note
from tourist_db.notes.passages import sentences
from tourist_db.notes.terms import (
    sense_of,
    subject_of,
    terms_of,
    weight_of,
    without_name,
    word_lists,
    words_of,
)

Senses = frozenset[int | str]

REACH_OF_DENIAL = 4
"""How many words after a "not" it turns round."""
_PAUSE = re.compile(r"[;:()]| [-\u2013\u2014] ")


def senses_of(words: list[str]) -> Senses:
    """What the words are about, leaving out those that most texts could hold."""
    return frozenset(sense_of(term) for term in terms_of(words) if weight_of(term) == 1)


def clauses(text: str, name: str = "") -> list[list[str]]:
    """The words of each stretch of a text that leans one way: a new one starts at "but"."""
    turning, found = word_lists().stance["turning"], []
    for part in (part for sentence in sentences(text) for part in _PAUSE.split(sentence)):
        found.append(list[str]())
        for word in without_name(words_of(part), name):
            if word in turning:
                found.append([])
            found[-1].append(word)
    return [clause for clause in found if clause]


def verdict(note: Note, name: str, wished: Senses) -> bool | None:
    """Whether a FAQ or notice says that its venue has a thing. None where there is any doubt."""
    stance = word_lists().stance
    against = stance["denying"] | stance["refusing"]
    asked = without_name(words_of(note.question or ""), name)
    answer = clauses(note.text, name)
    on_the_thing = [clause for clause in answer if wished <= senses_of(clause)]
    is_asked = wished <= senses_of(asked)
    if not answer or not (on_the_thing or is_asked):
        return None
    deciding = [*on_the_thing, *(answer[:1] if is_asked else ())]
    noes = [clause for clause in deciding if not against.isdisjoint(clause)]
    if not noes:
        return _plain_yes(asked, answer, on_the_thing, wished) or None
    if any(clause in on_the_thing and _is_only_about(clause, wished) for clause in noes):
        return False
    plain_question = is_asked and _is_only_about(asked, wished) and against.isdisjoint(asked)
    return False if plain_question and (answer[0][0] in against or not on_the_thing) else None


def _is_only_about(words: list[str], wished: Senses) -> bool:
    """False for "no fee for the gym" and "no disabled parking": they deny no gym or parking."""
    for_whom = words.index("for") if "for" in words else len(words)
    if wished <= senses_of(words[:for_whom]):
        words = words[:for_whom]
    listed = [term for term in terms_of(words) if subject_of(term) and weight_of(term) == 1]
    return all(sense_of(term) in wished for term in listed)


def _plain_yes(
    asked: list[str], answer: list[list[str]], on_the_thing: list[list[str]], wished: Senses
) -> bool:
    stance = word_lists().stance
    against = stance["denying"] | stance["refusing"]
    if _is_free_of(asked, wished) or any(_is_free_of(clause, wished) for clause in answer):
        return False
    # "We used to have a gym. It has closed." A later no counts unless it is about something else.
    known = wished | {sense_of(word) for word in against | stance["hedging"]}
    if any(not against.isdisjoint(clause) and senses_of(clause) <= known for clause in answer):
        return False
    if answer[0][0] == "yes" and wished <= senses_of(asked):
        doubtful = against | stance["inverting"] | stance["hedging"] - {"if", "out"}
        if doubtful.isdisjoint(asked) and stance["hedging"].isdisjoint(_single_words(answer[0])):
            return True
    doubtful = stance["hedging"] | stance["inverting"]
    return any(
        doubtful.isdisjoint(_single_words(clause)) and "used to" not in " ".join(clause)
        for clause in on_the_thing
    )


def _single_words(words: list[str]) -> set[str]:
    """Without those of listed subjects: the "away" of "take away" hedges nothing."""
    subjects = word_lists().subjects
    return set(words).difference(*(term.split() for term in terms_of(words) if term in subjects))


def _is_free_of(words: list[str], wished: Senses) -> bool:
    """Whether the words say "smoke-free" of what is wished for."""
    return any(
        word == "free" and sense_of(before) in wished and after not in ("of", "for", "to")
        for before, word, after in zip(words, words[1:], [*words[2:], ""], strict=False)
        if f"{before} free" not in word_lists().subjects
    )


def leaning(sentence: str, about: Collection[str], name: str = "") -> int:
    """1 where a review's sentence praises what the terms name, -1 where it blames it, or else 0.

    >>> said = "The staff were lovely, but the bed was not very comfortable."
    >>> leaning(said, ["staff"]), leaning(said, ["bed"]), leaning("We had a bed.", ["bed"])
    (1, -1, 0)
    """
    parts = clauses(sentence, name)
    relevant = [clause for clause in parts if not set(about).isdisjoint(terms_of(clause))]
    total = sum(map(_lean, relevant or parts))
    return (total > 0) - (total < 0)


def _lean(words: list[str]) -> int:
    stance, total, denied_until = word_lists().stance, 0, -1
    for place, word in enumerate(words):
        lean = (word in stance["praising"]) - (word in stance["blaming"])
        if word in stance["denying"] and words[place + 1 : place + 2] != ["only"]:
            denied_until = place + REACH_OF_DENIAL
        elif place <= denied_until and lean and word != "too":
            total, denied_until = total - 2 * lean, -1
        elif place > denied_until:
            total += lean
    return total or -(denied_until >= 0)
