"""The open space: the policy decides what is wise and polite, and the mask only what can be done.

An action is ruled out where it has nothing to say (no slot to ask about, no doubt to check, no
venue to offer), or where it would say or imply something untrue: that nothing matches; that a turn
was not caught when it was, or the reverse; that help has been given ("anything else?") or has
failed; or that the visitor has taken leave.
"""

from collections.abc import Iterable, Sequence

from msgspec.structs import astuple

from app.dialogue import moves
from app.dialogue.belief.observation import CERTAIN, LIKELY, POSSIBLE
from app.dialogue.direct_requests import direct_reply
from app.dialogue.doubt import greatest_doubt
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.spaces.tourist import SURE, tourist_features
from app.dialogue.state import Question
from cicerone.acts import Act, canonical
from policy_store.spaces import OPEN, OpenFeatures
from tourist_db.ontology import ALWAYS_SEARCHABLE, CONTACT_DETAILS
from tourist_db.venue import Venue

SHORTLIST_LENGTH = 3
MAX_OTHER_FACTS = 4
"""That an offer in full adds: a town may have dozens of facilities."""


def _bits(*actions: str) -> int:
    return sum(1 << OPEN.actions.index(action) for action in actions)


ASKS = [_bits(*("ask", "ask_second", "ask_third")[:count]) for count in range(4)]
"""By the number of slots that can be asked about."""
CONFIRM, CONFIRM_AND_ASK, SELECT = _bits("confirm"), _bits("confirm_and_ask"), _bits("select")
OFFERS = _bits("offer_briefly", "offer", "offer_with_details", "offer_in_full")
OTHER_OFFERS = _bits("offer_another", "offer_another_in_full")
SHORTLIST, ANSWER, VOLUNTEER = _bits("shortlist"), _bits("answer"), _bits("answer_with_details")
NO_MATCH, RELAX, OFFER_HELP = _bits("no_match"), _bits("suggest_relaxation"), _bits("offer_help")
ASK_MORE, ASK_REPEAT = _bits("ask_more"), _bits("ask_repeat")
CLOSE, ATTEND = _bits("close"), _bits("attend")


class OpenSummary:
    __slots__ = ("askable", "direct", "doubt", "mask", "now", "relaxation")

    def __init__(self, now: Situation) -> None:
        self.now = now
        self.doubt = greatest_doubt(now)
        self.askable = sorted(now.askable, key=now.state.errand.asked.__contains__)
        """Those that have been asked about in vain come last."""
        self.direct = direct_reply(now)
        self.relaxation = None if now.matches or self.direct else moves.suggest_relaxation(now)
        self.mask = ATTEND if self.direct else self._questions() | self._statements()
        if not self.direct and self._only_asks():
            self.mask &= ANSWER | VOLUNTEER

    def _only_asks(self) -> bool:
        """Surely, about a venue that fits. Any reply but an answer would imply another hearing."""
        now, chance = self.now, self.now.observation.chance_of
        searches = max(chance("inform"), chance("deny"), chance("reqalts")) >= POSSIBLE
        return chance("request") >= SURE and now.fits and bool(now.questions) and not searches

    def _questions(self) -> int:
        """These claim nothing about the turn, so they are open even if it was not understood."""
        now, doubt, observation = self.now, self.doubt, self.now.observation
        allowed = ASKS[min(len(self.askable), 3)]
        if now.state.repeats_so_far or now.state.misheard or not now.matches:
            allowed |= OFFER_HELP
        if doubt.slot:
            allowed |= CONFIRM | (SELECT if doubt.rival else 0)
            allowed |= CONFIRM_AND_ASK if self.askable and doubt.slot in now.goal else 0
        if observation.confidence < CERTAIN:
            allowed |= ASK_REPEAT
        owes_answer = now.fits and now.questions and observation.chance_of("request") >= LIKELY
        return allowed | (CLOSE if observation.chance_of("bye") > 0 and not owes_answer else 0)

    def _statements(self) -> int:
        now = self.now
        if now.state.misheard:
            return 0
        allowed = ASK_MORE if now.venue or now.observation.chance_of("thankyou") else 0
        has_grounds = now.goal or now.state.errand.wishes or now.fits or not self.askable
        if now.candidates and has_grounds:
            allowed |= OFFERS | (SHORTLIST if now.matches.bit_count() > 1 else 0)
        if now.venue:
            allowed |= ANSWER if now.questions else 0
            allowed |= VOLUNTEER if self._details(now.venue) else 0
        # Unless another was asked for, its facts would pass for those of the venue in question.
        may_switch = not now.questions or now.observation.chance_of("reqalts") > 0
        if now.fits and now.matches != now.current and may_switch:
            allowed |= OTHER_OFFERS
        if not now.matches or (now.fits and not now.unseen):
            allowed |= NO_MATCH
        return allowed | (RELAX if self.relaxation else 0)

    def features(self) -> Sequence[float]:
        now = self.now
        state, errand, observation = now.state, now.state.errand, now.observation
        heard, held = observation.questions, now.goal.items()
        features = OpenFeatures(
            typed=now.medium == "text",
            spoken=now.medium == "speech",
            unclear_so_far=2 * state.unclear / state.turn,
            readings=len(observation.readings) / 5,
            overruled=sum([p for r, p in observation.readings if not r.wanted.items() <= held]),
            heard_hello=observation.chance_of("hello"),
            heard_more=observation.chance_of("reqmore"),
            heard_contact=sum([p for (slot, _), p in heard.items() if slot in CONTACT_DETAILS]),
            heard_check=sum([p for (_, value), p in heard.items() if value]),
            check_fails=sum([p for question, p in heard.items() if self._fails(question)]),
            same_questions=now.questions == state.last_questions,
            by_name="name" in now.goal,
            one_match=now.matches.bit_count() == 1,
            grounded=len(errand.grounded) / 4,
            doubt_grounded=self.doubt.slot in errand.grounded,
            doubt_just_checked=self.doubt.slot in observation.prompt.confirming,
            asked=len(errand.asked) / 3,
            asked_in_vain=bool(self.askable) and self.askable[0] in errand.asked,
            offered=len(errand.offered) / 4,
            details_given=len([slot for slot in errand.answered if slot in CONTACT_DETAILS]) / 3,
            last_listed=state.last_action == "list",
            last_offered_help=state.last_action == "offer_help",
            last_length=len(state.last_acts) / 12,
            misheard=state.misheard / 3,
            repeats_so_far=state.repeats_so_far / 3,
        )
        return tourist_features(now, self.doubt) + astuple(features)

    def _fails(self, question: Question) -> bool:
        """Whether it is a question such as "is it cheap?", to which the answer is not yes."""
        (slot, value), venue = question, self.now.venue
        return bool(value and venue and value not in map(canonical, venue.values(slot)))

    def move(self, action: int) -> Move:
        now, doubt = self.now, self.doubt
        if self.direct:
            return self.direct
        match name := OPEN.actions[action]:
            case "ask" | "ask_second" | "ask_third":
                return moves.ask(self.askable[action - OPEN.actions.index("ask")])
            case "confirm":
                return moves.confirm(doubt.slot, doubt.value)
            case "confirm_and_ask":
                return moves.confirm_and_ask(doubt.slot, doubt.value, self.askable[0])
            case "select":
                return moves.select(doubt.slot, doubt.value, doubt.rival)
            case "offer_briefly" | "offer" | "offer_with_details" | "offer_in_full":
                return self._offer(name, now.best(now.candidates)[0], "offer")
            case "offer_another" | "offer_another_in_full":
                return self._offer(name, now.alternative(), "offer_another")
            case "shortlist":
                return moves.read_list(now, SHORTLIST_LENGTH)
            case "answer" if now.venue:
                return moves.answer(now, now.venue, now.questions)
            case "answer_with_details" if now.venue:
                return moves.answer(now, now.venue, self._asked_and(self._details(now.venue)))
            case "no_match" if now.venue and now.fits:
                return moves.no_other(now, now.venue)
            case "no_match":
                return moves.no_match(now, suggests=False)
            case "suggest_relaxation" if self.relaxation:
                return self.relaxation
            case "offer_help":
                return moves.offer_help()
            case "ask_more":
                return Move("ask_more", [Act("reqmore")])
            case "close":
                return Move("close", [Act("bye")])
            case _:
                return Move("ask_repeat", [Act("repeat")])

    def _offer(self, action: str, venue: Venue, kind: moves.Kind) -> Move:
        extra = self._other_facts(venue) if action.endswith("in_full") else []
        if action.endswith(("in_full", "with_details")):
            extra += self._details(venue)
        brief = action == "offer_briefly"
        return moves.offer(self.now, venue, self._asked_and(extra), kind, brief=brief)

    def _details(self, venue: Venue) -> list[str]:
        """The contact details that have not been given yet."""
        errand = self.now.state.errand
        given = errand.answered if venue.id == errand.venue else ()
        return [slot for slot in CONTACT_DETAILS if slot in venue.facts and slot not in given]

    def _other_facts(self, venue: Venue) -> list[str]:
        """What a visitor could search by, and an ordinary offer would leave out."""
        now = self.now
        searched = [slot for slot in venue.facts if slot in now.town.ontology.values]
        left_out = [s for s in searched if s not in ALWAYS_SEARCHABLE and s not in now.goal]
        return left_out[:MAX_OTHER_FACTS]

    def _asked_and(self, slots: Iterable[str]) -> list[Question]:
        return list(dict.fromkeys([*self.now.questions, *[(slot, None) for slot in slots]]))
