"""The masked space: a situation's features, the actions that make sense in it, and their moves.

Its mask rules out what cannot be done, and also what would ignore a visitor who was heard clearly,
so the policy decides only where there is doubt. Stored policies depend on all of it: new features
and actions go into a new space.
"""

import math
from collections.abc import Callable, Sequence

from msgspec.structs import astuple

from app.dialogue import moves
from app.dialogue.belief.observation import CERTAIN, LIKELY, POSSIBLE
from app.dialogue.direct_requests import direct_reply
from app.dialogue.doubt import Doubt, greatest_doubt
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.state import Question
from cicerone.acts import Act
from policy_store.spaces import TOURIST, TouristFeatures
from tourist_db.ontology import CONTACT_DETAILS
from tourist_db.venue import Venue

(
    ASK, CONFIRM, CONFIRM_AND_ASK, SELECT, OFFER, ANSWER, OFFER_ANOTHER, NO_MATCH, ASK_MORE,
    ASK_REPEAT, CLOSE, ATTEND,
) = (1 << action for action in range(len(TOURIST.actions)))  # fmt: skip

CLEAR = 0.75
"""A turn heard less surely may have lost an objection or a question."""
SURE = 0.9
"""From here the mask takes an act or a value as given, and leaves the policy no way to doubt it."""
TOO_MANY_TO_GUESS = 25
"""With more matches than this and only a type stated, a question comes before an offer."""


def tourist_features(now: Situation, doubt: Doubt) -> tuple[float, ...]:
    state, observation = now.state, now.observation
    chance, last = observation.chance.get, state.last_action
    venue_fits = now.chance_of_fit(now.current) if now.current else 0.0
    first_candidate = now.candidates & -now.candidates
    features = TouristFeatures(
        top_goal=now.hypotheses[0].probability,
        second_goal=now.hypotheses[1].probability if len(now.hypotheses) > 1 else 0.0,
        doubted_value=doubt.chance,
        rival_value=doubt.rival_chance,
        stated=(len(now.goal) - ("type" in now.goal)) / 4,
        open_questions=len(now.askable) / 3,
        type_open=now.askable == ["type"],
        no_match=not now.matches,
        matches=math.log1p(now.matches.bit_count()) / 5,
        candidate_fits=venue_fits if now.fits else now.chance_of_fit(first_candidate),
        has_venue=now.venue is not None,
        venue_fits=venue_fits,
        venue_fits_top=now.fits,
        answered=len(state.errand.answered) / 3,
        unseen=now.unseen != 0,
        confidence=observation.confidence,
        heard_nothing=observation.unheard,
        heard_constraint=chance("inform", 0.0),
        heard_question=1.0 if state.errand.pending else chance("request", 0.0),
        heard_alternative=chance("reqalts", 0.0),
        heard_no=max(chance("negate", 0.0), chance("deny", 0.0)),
        heard_assent=max(chance("affirm", 0.0), chance("ack", 0.0)),
        heard_thanks=chance("thankyou", 0.0),
        heard_bye=chance("bye", 0.0),
        last_asked=last in ("ask", "confirm_and_ask"),
        last_confirmed=last in ("confirm", "confirm_and_ask", "select"),
        last_offered=last in ("offer", "offer_another"),
        last_answered=last == "answer",
        last_no_match=last in ("no_match", "no_other"),
        last_stalled=last in ("ask_more", "ask_repeat"),
        repeats=state.repeats / 3,
        friction=state.friction / 4,
        turn=state.turn / 20,
    )
    return astuple(features)


class TouristSummary:
    __slots__ = ("direct", "doubt", "mask", "now")

    def __init__(self, now: Situation) -> None:
        self.now = now
        self.doubt = greatest_doubt(now)
        self.direct = direct_reply(now)
        if not (self.direct or now.goal) and now.observation.chance.keys() == {"hello"}:
            self.direct = Move("greet", [Act("welcomemsg")])
        self.mask = ATTEND if self.direct else self._allowed()

    def features(self) -> Sequence[float]:
        return tourist_features(self.now, self.doubt)

    def _allowed(self) -> int:
        now, observation = self.now, self.now.observation
        chance = observation.chance.get
        alternative, more, bye = chance("reqalts", 0.0), chance("reqmore", 0.0), chance("bye", 0.0)
        checks, search = self._searching()

        if now.fits and alternative >= SURE:
            exhausted = not now.unseen and now.state.last_action != "no_other"
            return NO_MATCH if exhausted else self._alternatives()
        sure_question = max(observation.venue_questions().values(), default=0) >= SURE
        if sure_question or more >= SURE or (alternative >= SURE and search & OFFER):
            if not now.fits:
                return search & ~(ASK | CONFIRM_AND_ASK) or search
            unsettled = now.state.last_action in ("ask_more", "ask_repeat", "say_again")
            doubtful = unsettled or now.chance_of_fit(now.current) < SURE
            return ANSWER | (OFFER if doubtful and observation.confidence < CERTAIN else 0)
        if now.fits and bye >= LIKELY and chance("request", 0.0) >= LIKELY and now.questions:
            return ANSWER  # never hang up on a question
        if bye >= CERTAIN or (bye >= SURE and now.state.errand.answered):
            return CLOSE
        if observation.unheard >= SURE:
            return ASK_REPEAT | (0 if now.fits else checks | search & ASK)
        if chance("inform", 0.0) >= SURE or chance("deny", 0.0) >= SURE:
            return search
        closes = CLOSE if bye >= POSSIBLE else 0
        if observation.confidence >= SURE:
            return (ASK_MORE | checks if now.fits else search) | closes

        allowed = search | closes | ASK_REPEAT
        if now.current:
            # What was lost of an unclear turn may have been an objection, or a question.
            unclear = now.fits and observation.confidence < CLEAR
            allowed |= ASK_MORE | (ANSWER if now.questions or more >= POSSIBLE or unclear else 0)
            if now.fits and (alternative >= POSSIBLE or (unclear and now.unseen)):
                allowed |= self._alternatives()
        return allowed

    def _searching(self) -> tuple[int, int]:
        """The ways to check a doubt, and all ways to take the search on."""
        now, checks = self.now, 0
        if POSSIBLE <= self.doubt.chance < SURE:
            checks = CONFIRM | (SELECT if self.doubt.rival_chance >= POSSIBLE else 0)
            if self.doubt.slot in now.goal and now.askable:
                checks |= CONFIRM_AND_ASK
        asks = ASK if now.askable else 0
        offers = OFFER if now.candidates and not (asks and self._vague()) else 0
        return checks, checks | asks | offers | (0 if now.matches else NO_MATCH)

    def _vague(self) -> bool:
        """To "I need a hotel", a clerk asks one question before naming one of dozens."""
        now = self.now
        if not now.goal:
            return True
        fresh = not (now.state.last_action == "ask" or now.fits or now.questions)
        only_type = len(now.goal) == 1 and "type" in now.goal
        return (
            only_type
            and fresh
            and now.observation.confidence >= CERTAIN
            and now.matches.bit_count() > TOO_MANY_TO_GUESS
        )

    def _alternatives(self) -> int:
        """Once every match has been offered, say so or go round again."""
        now = self.now
        if now.unseen:
            return OFFER_ANOTHER
        return NO_MATCH | (0 if now.matches == now.current else OFFER_ANOTHER)

    def move(self, action: int) -> Move:
        now = self.now
        if self.direct:
            return self.direct
        match TOURIST.actions[action]:
            case "offer":
                return self._helpful(moves.offer, now.best(now.candidates)[0])
            case "answer" if now.venue:
                return self._helpful(moves.answer, now.venue)
            case "ask":
                return moves.ask(now.askable[0])
            case "confirm":
                return moves.confirm(self.doubt.slot, self.doubt.value)
            case "confirm_and_ask":
                return moves.confirm_and_ask(self.doubt.slot, self.doubt.value, now.askable[0])
            case "select":
                return moves.select(self.doubt.slot, self.doubt.value, self.doubt.rival)
            case "offer_another":
                return moves.offer(now, now.alternative(), now.questions, "offer_another")
            case "no_match":
                return (
                    moves.no_other(now, now.venue)
                    if now.venue and now.fits
                    else moves.no_match(now)
                )
            case "ask_more":
                return Move("ask_more", [Act("reqmore")])
            case "close":
                return Move("close", [Act("bye")])
            case _:
                return Move("ask_repeat", [Act("repeat")])

    def _helpful(
        self, tell: Callable[[Situation, Venue, list[Question]], Move], venue: Venue
    ) -> Move:
        """Add the contact details not yet given, sooner than repeat oneself or guess a question."""
        now = self.now
        state, heard = now.state, now.observation.questions
        move = tell(now, venue, now.questions)
        if venue.id != state.venue:
            return move
        unsure = not state.errand.pending and not (heard and max(heard.values()) >= CLEAR)
        if (move.kind == "answer" and (unsure or len(move.acts) == 1)) or moves.is_repeat(
            state, move
        ):
            details = [slot for slot in CONTACT_DETAILS if slot in venue.facts]
            fresh = [slot for slot in details if slot not in state.errand.answered] or details
            extra = [(slot, None) for slot in fresh if (slot, None) not in now.questions]
            return tell(
                now, venue, [*now.questions, *(extra[:1] if move.kind == "offer" else extra)]
            )
        return move
