"""Reading off a reply what the visitor wanted and did not get, and so how a dialogue went."""

from collections.abc import Iterator

from msgspec import Struct

from app.dialogue.advice import EMERGENCY, PERSON
from app.dialogue.state import DialogueState
from app.storage.tables import Outcome
from cicerone.acts import (
    LANGUAGE,
    OUT_OF_SCOPE,
    QUESTION,
    TOWN_QUESTION,
    UNKNOWN,
    Act,
    ScoredActs,
)
from cicerone.wire.review import ShortfallKind
from cicerone.wire.turns import Decision, Reply, Utterance
from tourist_db.vocabulary import ORDER

MAX_WORDS_LENGTH = 200
MAX_SHORTFALLS = 8

_ASKING = frozenset({"request", "expl-conf", "select"})
_OFFERS = frozenset({"offer", "offer_another"})
"""The moves at which wishes are judged. Later replies only repeat how they stand."""
_GIVING = frozenset({"offer", "inform"})
_QUESTIONS = frozenset({QUESTION, TOWN_QUESTION})
_REFERRALS = frozenset({PERSON, EMERGENCY})
"""The reply says whom to call, which is what the visitor wanted."""


class AnsweredTurn(Struct, gc=False):
    """All that is stored of a turn."""

    said: Utterance
    sender: str | None
    understood: list[ScoredActs] | None
    """None if the visitor said nothing."""
    confidence: float | None
    decision: Decision
    reply: Reply
    state: DialogueState


class Miss(Struct, frozen=True, gc=False):
    """One shortfall of one turn."""

    kind: ShortfallKind
    words: str
    venue_id: int | None = None


def words_of(said: Utterance) -> str:
    """What was typed, or else the recogniser's best guess."""
    return (said.asr[0].text if said.asr else said.text) or ""


def misses_of(turn: AnsweredTurn) -> list[Miss]:
    """What the visitor asked for in this turn and did not get."""
    tidied = (
        Miss(
            miss.kind,
            " ".join(miss.words.replace("\0", "").split())[:MAX_WORDS_LENGTH],
            miss.venue_id,
        )
        for miss in _misses(turn)
    )
    return [miss for miss in dict.fromkeys(tidied) if miss.words][:MAX_SHORTFALLS]


def _misses(turn: AnsweredTurn) -> Iterator[Miss]:
    if turn.understood is None:
        return
    words, acts = words_of(turn.said), turn.reply.acts
    heard = turn.understood[0].acts if turn.understood else []
    venue_id = turn.state.venue if turn.reply.venue else None
    if not heard or _went_in_circles(turn, heard) or any(map(_gives_up, acts)):
        yield Miss("not-understood", words, venue_id)
        return
    lacking = []
    for act in acts:
        if act.act == "canthelp" and act.slot == LANGUAGE:
            yield Miss("declined", f"{LANGUAGE}: {act.value}")
        elif act.act == "canthelp" and act.slot == OUT_OF_SCOPE:
            if act.value not in _REFERRALS:
                yield Miss("declined", words if act.value in (None, "other") else str(act.value))
        elif act.act == "canthelp":
            lacking.append(f"{act.slot}: {act.value}" if act.value else words)
        elif act.act == "inform" and act.value == UNKNOWN and act.slot in _QUESTIONS:
            asked = next((one.value for one in heard if one.slot in _QUESTIONS), None)
            yield Miss("question", asked or words, venue_id if act.slot == QUESTION else None)
        elif act.act == "inform" and act.value == UNKNOWN:
            yield Miss("fact", act.slot or words, venue_id)
    # "Anything cheaper?" sets the earlier wishes aside, and is met only by another venue.
    step = next((act.value for act in heard if (act.act, act.slot) == ("reqalts", ORDER)), None)
    if step and turn.state.last_action == "answer":
        lacking.append(f"{ORDER}: {step}")
    if lacking:
        yield Miss("no-match", ", ".join(sorted(lacking)))
    elif not step and turn.state.last_action in _OFFERS:
        for wish in turn.reply.wishes or ():
            if wish.status != "met":
                yield Miss("wish", wish.words, venue_id)


def _gives_up(act: Act) -> bool:
    """Whether the guide asks to hear it again, or suggests a person instead."""
    return act.act == "repeat" or (act.act, act.slot) == ("suggest", OUT_OF_SCOPE)


def _went_in_circles(turn: AnsweredTurn, heard: list[Act]) -> bool:
    """Whether the guide asked or offered the same again, though the visitor wanted something."""
    wanted = any(act.act in ("inform", "deny", "reqalts") for act in heard)
    refused = turn.state.last_action in ("no_match", "no_other", "events", "decline")
    stepped = any(act.slot == ORDER for act in heard)
    return turn.state.repeats > 0 and wanted and not refused and not stepped


def outcome_after(before: int, turn: AnsweredTurn, misses: list[Miss]) -> Outcome:
    """How the dialogue has gone so far. A shortfall stays: a later offer does not make it good.

    A service that no guide gives, such as calling a taxi, counts neither way.
    """
    if before == Outcome.UNMET or any(miss.kind != "declined" for miss in misses):
        return Outcome.UNMET
    if turn.understood is None:
        return Outcome(before)
    acts = {act.act for act in turn.reply.acts}
    if acts & _ASKING:
        return Outcome.WAITING
    gave = acts & _GIVING or turn.state.last_action in _REFERRALS
    return Outcome.SERVED if gave or before == Outcome.SERVED else Outcome.WAITING
