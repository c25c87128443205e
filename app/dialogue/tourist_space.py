"""The tourist task in summary: a situation's features, the actions that make sense in it, and the
move that each stands for.

The mask rules out only what cannot be done, or what would ignore a visitor who was heard clearly.
Wherever there is doubt, the policy decides.
"""

import math
from collections.abc import Callable

from app.dialogue import moves
from app.dialogue.moves import Move
from app.dialogue.situation import Situation
from app.dialogue.state import Question
from cicerone.acts import MATCH_COUNT, MATCH_LIST, OUT_OF_SCOPE, Act
from policy_store.spaces import TOURIST
from tourist_db.geography import NEAREST
from tourist_db.ontology import CONTACT_DETAILS
from tourist_db.town import VenueSet
from tourist_db.venue import Venue
from tourist_db.vocabulary import NEAR
from tourist_db.wants import Want

(
    ASK, CONFIRM, CONFIRM_AND_ASK, SELECT, OFFER, ANSWER, OFFER_ANOTHER, NO_MATCH, ASK_MORE,
    ASK_REPEAT, CLOSE, ATTEND,
) = (1 << action for action in range(len(TOURIST.actions)))  # fmt: skip

POSSIBLE = 0.08
LIKELY = 0.5
CLEAR = 0.75
SURE = 0.9
CERTAIN = 0.99
MANY = 25
MAX_QUESTIONS = 8
ERRAND_QUESTIONS = (OUT_OF_SCOPE, MATCH_LIST, MATCH_COUNT)
LAST_ACTION_GROUPS = (
    ("ask", "confirm_and_ask"),
    ("confirm", "confirm_and_ask", "select"),
    ("offer", "offer_another"),
    ("answer",),
    ("no_match", "no_other"),
    ("ask_more", "ask_repeat"),
)
LAST_ACTION_FEATURES = {
    kind: [float(kind in group) for group in LAST_ACTION_GROUPS]
    for kinds in LAST_ACTION_GROUPS
    for kind in kinds
}
NO_LAST_ACTION = [0.0] * len(LAST_ACTION_GROUPS)


class TouristSummary:
    __slots__ = (
        "candidates", "chore", "doubted", "doubted_chance", "doubted_slot", "features", "fits",
        "mask", "now", "open_questions", "questions", "rival", "rival_chance", "sure_question",
        "unseen",
    )  # fmt: skip

    def __init__(self, now: Situation) -> None:
        self.now = now
        state, town, hearing = now.state, now.town, now.hearing
        chance = hearing.chance.get
        self.fits = now.current & now.matches != 0
        self.unseen = (
            now.matches & ~town.set_of_ids(state.errand.offered)
            if state.errand.offered
            else now.matches
        )
        self.open_questions = town.open_questions(now.matches, now.goal)
        self._find_doubt()
        self._find_questions()
        self.candidates = self._find_candidates()
        self.chore = self._find_chore()
        self.mask = ATTEND if self.chore else self._allowed()
        current_fits = now.chance_of_fit(now.current) if now.current else 0.0
        objects, denies = chance("negate", 0.0), chance("deny", 0.0)
        affirms, acknowledges = chance("affirm", 0.0), chance("ack", 0.0)
        candidate = self.candidates & -self.candidates
        # The manager caps each at 1.
        self.features: list[float] = [
            now.hypotheses[0][0],
            now.hypotheses[1][0] if len(now.hypotheses) > 1 else 0.0,
            self.doubted_chance,
            self.rival_chance,
            (len(now.goal) - ("type" in now.goal)) / 4,
            len(self.open_questions) / 3,
            1.0 if self.open_questions == ["type"] else 0.0,
            0.0 if now.matches else 1.0,
            math.log1p(now.matches.bit_count()) / 5,
            current_fits if self.fits else now.chance_of_fit(candidate),
            1.0 if now.current else 0.0,
            current_fits,
            1.0 if self.fits else 0.0,
            len(state.errand.answered) / 3,
            1.0 if self.unseen else 0.0,
            hearing.confidence,
            hearing.unheard,
            chance("inform", 0.0),
            1.0 if state.errand.pending else chance("request", 0.0),
            chance("reqalts", 0.0),
            objects if objects > denies else denies,
            affirms if affirms > acknowledges else acknowledges,
            chance("thankyou", 0.0),
            chance("bye", 0.0),
            *LAST_ACTION_FEATURES.get(state.last_action, NO_LAST_ACTION),
            state.repeats / 3,
            state.friction / 4,
            state.turn / 20,
        ]

    def _find_doubt(self) -> None:
        """The slot whose likeliest value is nearest to an even bet."""
        self.doubted_slot = self.doubted = self.rival = ""
        self.doubted_chance, self.rival_chance = 1.0, 0.0
        now, top = self.now, self.now.hypotheses[0][1]
        if len(now.hypotheses) == 1:
            return
        for column, wanted in enumerate(top):
            for goal in now.state.errand.goals:
                if goal[column] != wanted:
                    self._weigh_doubt(column)
                    break

    def _weigh_doubt(self, column: int) -> None:
        want: Want = ""
        rival: Want = ""
        chance = rival_chance = 0.0
        for other, share in self.now.marginal(column).items():
            if share > chance:
                want, chance, rival, rival_chance = other, share, want, chance
            elif share > rival_chance:
                rival, rival_chance = other, share
        slot = self.now.state.errand.slots[column]
        if abs(chance - 0.5) < abs(self.doubted_chance - 0.5) and self._sayable(slot, want):
            self.doubted_slot, self.doubted, self.doubted_chance = slot, str(want), chance
            rivalled = rival and self._sayable(slot, rival)
            self.rival, self.rival_chance = (str(rival), rival_chance) if rivalled else ("", 0.0)

    def _sayable(self, slot: str, want: Want) -> bool:
        """One act can carry it, and it makes a difference."""
        only_type = slot == "type" and self.now.town.having(slot, want) == self.now.town.everything
        return isinstance(want, str) and not only_type

    def _find_questions(self) -> None:
        """Answering one question too many costs little, so every possible one is answered."""
        state, heard = self.now.state, self.now.hearing.questions
        self.questions: list[Question] = state.errand.pending[:]
        self.sure_question = False
        if not heard:
            return
        floor = max(POSSIBLE, max(heard.values()) - 0.8) if len(heard) > 1 else POSSIBLE
        for question, chance in heard.items():
            if chance >= floor and question[0] not in ERRAND_QUESTIONS:
                self.sure_question |= chance >= SURE
                if question not in self.questions and len(self.questions) < MAX_QUESTIONS:
                    self.questions.append(question)
                    if chance >= LIKELY and not self.fits:
                        state.errand.pending.append(question)

    def _find_candidates(self) -> VenueSet:
        """The venues that fit the likeliest goal that can be met, and most goals besides."""
        now = self.now
        if self.fits:
            # The venue under discussion may meet a new wish without being the nearest that does.
            anew = NEAR in now.goal and now.hearing.chance.get("inform", 0.0) >= LIKELY
            return now.matches if anew and str(now.goal[NEAR]).startswith(NEAREST) else now.current
        found = now.matches
        for probability, goal, venues in now.hypotheses:
            if found:
                found = found & venues or found
            elif probability >= POSSIBLE and sum(map(bool, goal)) >= len(now.goal):
                found = venues
        if "name" in now.goal:
            # Of namesakes, the visitor means the one that was mentioned.
            return (
                found & now.town.set_of_ids([*now.state.errand.offered, *now.state.listed]) or found
            )
        return found

    def _find_chore(self) -> Move | None:
        """The one right reply to a turn that is about the conversation, not about the search."""
        now, hearing = self.now, self.now.hearing
        chance = hearing.chance.get
        if now.opening or (not now.goal and hearing.chance.keys() == {"hello"}):
            return Move("greet", [Act("welcomemsg")])
        if now.restarted and not now.goal:
            return Move("restart", [Act("welcomemsg")])
        for (slot, about), heard in hearing.questions.items():
            if heard >= LIKELY and slot == OUT_OF_SCOPE:
                offers = now.matches and (self.fits or not self.open_questions)
                return moves.decline(now, about, self._best(self.candidates) if offers else None)
            if heard >= LIKELY and now.matches and slot in (MATCH_LIST, MATCH_COUNT):
                lists = hearing.questions.get((MATCH_LIST, None), 0.0) >= LIKELY
                return moves.read_list(now) if lists else moves.count(now)
        if chance("help", 0.0) >= LIKELY and chance("inform", 0.0) < LIKELY:
            return Move("help", [Act("welcomemsg")])
        if chance("repeat", 0.0) >= LIKELY and now.state.last_acts:
            return moves.say_again(now)
        return None

    def _allowed(self) -> int:
        now, hearing = self.now, self.now.hearing
        chance = hearing.chance.get
        alternative, more, bye = chance("reqalts", 0.0), chance("reqmore", 0.0), chance("bye", 0.0)
        checks, search = self._searching()

        if self.fits and alternative >= SURE:
            exhausted = not self.unseen and now.state.last_action != "no_other"
            return NO_MATCH if exhausted else self._alternatives()
        if self.sure_question or more >= SURE or (alternative >= SURE and search & OFFER):
            if not self.fits:
                return search & ~(ASK | CONFIRM_AND_ASK) or search
            unsettled = now.state.last_action in ("ask_more", "ask_repeat", "say_again")
            doubtful = unsettled or now.chance_of_fit(now.current) < SURE
            return ANSWER | (OFFER if doubtful and hearing.confidence < CERTAIN else 0)
        if self.fits and bye >= LIKELY and chance("request", 0.0) >= LIKELY and self.questions:
            return ANSWER  # never hang up on a question
        if bye >= CERTAIN or (bye >= SURE and now.state.errand.answered):
            return CLOSE
        if hearing.unheard >= SURE:
            return ASK_REPEAT | (0 if self.fits else checks | search & ASK)
        if chance("inform", 0.0) >= SURE or chance("deny", 0.0) >= SURE:
            return search
        closes = CLOSE if bye >= POSSIBLE else 0
        if hearing.confidence >= SURE:
            return (ASK_MORE | checks if self.fits else search) | closes

        allowed = search | closes | ASK_REPEAT
        if now.current:
            # What was lost of an unclear turn may have been an objection, or a question.
            unclear = self.fits and hearing.confidence < CLEAR
            allowed |= ASK_MORE | (ANSWER if self.questions or more >= POSSIBLE or unclear else 0)
            if self.fits and (alternative >= POSSIBLE or (unclear and self.unseen)):
                allowed |= self._alternatives()
        return allowed

    def _searching(self) -> tuple[int, int]:
        """The ways to check a doubt, and all ways to take the search on."""
        now, checks = self.now, 0
        if POSSIBLE <= self.doubted_chance < SURE:
            checks = CONFIRM | (SELECT if self.rival_chance >= POSSIBLE else 0)
            if self.doubted_slot in now.goal and self.open_questions:
                checks |= CONFIRM_AND_ASK
        asks = ASK if self.open_questions else 0
        offers = OFFER if self.candidates and not (asks and self._vague()) else 0
        return checks, checks | asks | offers | (0 if now.matches else NO_MATCH)

    def _vague(self) -> bool:
        """To "I need a hotel", a clerk asks one question before naming one of dozens."""
        now = self.now
        if not now.goal:
            return True
        fresh = not (now.state.last_action == "ask" or self.fits or self.questions)
        only_type = len(now.goal) == 1 and "type" in now.goal
        return (
            only_type
            and fresh
            and now.hearing.confidence >= CERTAIN
            and now.matches.bit_count() > MANY
        )

    def _alternatives(self) -> int:
        """Once every match has been offered, say so or go round again."""
        if self.unseen:
            return OFFER_ANOTHER
        return NO_MATCH | (0 if self.now.matches == self.now.current else OFFER_ANOTHER)

    def _best(self, venues: VenueSet) -> Venue:
        return self.now.town.best(venues, self.now.goal)[0]

    def move(self, action: int) -> Move:
        now = self.now
        if self.chore:
            return self.chore
        match TOURIST.actions[action]:
            case "offer":
                return self._helpful(moves.offer, self._best(self.candidates))
            case "answer" if now.venue:
                return self._helpful(moves.answer, now.venue)
            case "ask":
                return moves.ask(self.open_questions[0])
            case "confirm":
                return moves.confirm(self.doubted_slot, self.doubted)
            case "confirm_and_ask":
                return moves.confirm_and_ask(
                    self.doubted_slot, self.doubted, self.open_questions[0]
                )
            case "select":
                return moves.select(self.doubted_slot, self.doubted, self.rival)
            case "offer_another":
                return moves.offer(now, self._another(), self.questions, "offer_another")
            case "no_match":
                return (
                    moves.no_other(now, now.venue)
                    if now.venue and self.fits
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
        state, heard = self.now.state, self.now.hearing.questions
        move = tell(self.now, venue, self.questions)
        if venue.id != state.venue:
            return move
        unsure = not state.errand.pending and not (heard and max(heard.values()) >= CLEAR)
        if (move.kind == "answer" and (unsure or len(move.acts) == 1)) or moves.is_repeat(
            state, move
        ):
            details = [slot for slot in CONTACT_DETAILS if slot in venue.facts]
            fresh = [slot for slot in details if slot not in state.errand.answered] or details
            extra = [(slot, None) for slot in fresh if (slot, None) not in self.questions]
            return tell(
                self.now, venue, [*self.questions, *(extra[:1] if move.kind == "offer" else extra)]
            )
        return move

    def _another(self) -> Venue:
        """A match not yet offered or, failing that, the one offered longest ago."""
        now = self.now
        if self.unseen:
            return self._best(self.unseen)
        earlier = (now.town.set_of_ids([venue]) & now.matches for venue in now.state.errand.offered)
        return self._best(next(filter(None, earlier), now.current))
