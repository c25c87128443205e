"""Where a dialogue stands once a turn has been taken in: what features and moves are drawn from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from msgspec.structs import replace

from app.dialogue import visit, wishes
from app.dialogue.belief.observation import LIKELY, POSSIBLE, Observation
from app.dialogue.belief.prompt import prompt_of
from app.dialogue.belief.tracker import ScoredGoal, update_belief
from app.dialogue.belief.weights import TrackerWeights
from app.dialogue.state import DialogueState, Question
from cicerone.acts import COMPARE, ERRAND, IN_OWN_WORDS, Act, ScoredActs
from cicerone.wire.turns import Utterance
from tourist_db.geography import NEAREST
from tourist_db.meaning.wishes import Standing, standing
from tourist_db.narrowing import open_questions
from tourist_db.town import Constraints, Town, VenueSet
from tourist_db.venue import Venue
from tourist_db.vocabulary import NEAR, OPEN, ORDER
from tourist_db.wants import Want

Medium = Literal["acts", "text", "speech"]
"""The form in which a turn came."""

SURE_ENOUGH_TO_RESTART = 0.85
"""Starting over forgets everything, so it has to be heard this surely."""
MAX_QUESTIONS = 8
"""That one reply answers."""


@dataclass
class Situation:
    """Reading it changes nothing. `take_in` makes one."""

    state: DialogueState
    town: Town
    observation: Observation
    hypotheses: list[ScoredGoal]
    """Likeliest first."""
    goal: dict[str, Want]
    """The stated wants of the likeliest."""
    matches: VenueSet
    """The venues that meet that goal."""
    venue: Venue | None
    """The venue under discussion."""
    current: VenueSet
    """That venue as a set."""
    opening: bool
    """The visitor has said nothing yet, and waits to be greeted."""
    restarted: bool
    medium: Medium
    said: Sequence[Act]
    """The acts of the reading that is more likely than not."""
    earlier: Sequence["Situation"] = ()
    """The other errands of this turn, which came before this one."""
    one_of_several: bool = False
    questions: list[Question] = field(default_factory=list)
    """What to answer about a venue: the questions of this turn, after those still pending."""

    @property
    def fits(self) -> bool:
        """Whether the venue under discussion meets the likeliest goal."""
        return self.current & self.matches != 0

    @cached_property
    def unseen(self) -> VenueSet:
        """The matches that have not been offered."""
        offered = self.state.errand.offered
        return self.matches & ~self.town.set_of_ids(offered) if offered else self.matches

    @cached_property
    def askable(self) -> list[str]:
        """The slots that would narrow the matches down, the best first."""
        slots = open_questions(self.town, self.matches, self.goal)
        wished = self.state.errand.wishes
        return wishes.worth_asking(slots, wished) if wished else slots

    @cached_property
    def candidates(self) -> VenueSet:
        """What to offer from: the venues of the likeliest goal that can be met, and most others."""
        if self.fits and self.observation.wishes:
            return self.matches  # another may suit a new wish better
        if self.fits:
            # The venue under discussion may meet a new wish without being the nearest that does.
            anew = NEAR in self.goal and self.observation.chance_of("inform") >= LIKELY
            nearest = anew and str(self.goal[NEAR]).startswith(NEAREST)
            return self.matches if nearest else self.current
        found = self.matches
        for other in self.hypotheses:
            if found:
                found = found & other.venues or found
            elif other.probability >= POSSIBLE and sum(map(bool, other.wants)) >= len(self.goal):
                found = other.venues
        if "name" in self.goal:
            # Of namesakes, the visitor means the one that was mentioned.
            mentioned = [*self.state.errand.offered, *self.state.listed]
            return found & self.town.set_of_ids(mentioned) or found
        return found

    def best(
        self, venues: VenueSet, count: int = 1, goal: Constraints | None = None
    ) -> list[Venue]:
        """The first few of these venues, in the order in which to offer them to this visitor."""
        state, town, goal, fit = self.state, self.town, goal or self.goal, None
        if venues and (wished := state.errand.wishes):
            venues = wishes.narrowed(venues, goal, wished, town) or venues
            fit = wishes.fit_of(venues, goal, wished, town)
        return town.best(venues, goal, count, fit=fit, seed=state.seed, for_now=state.live)

    def standings(self, venue: Venue) -> list[Standing]:
        """How a venue stands with each of the errand's wishes."""
        timed = self.town.known(OPEN) & self.town.set_of_ids([venue.id])
        untold = ("hint", "time") if timed else ("hint",)  # known hours are told as a fact
        told = [wish for wish in self.state.errand.wishes if wish.concept not in untold]
        return [standing(self.town, venue, wish) for wish in told]

    def alternative(self) -> Venue:
        """A match not yet offered or, failing that, the one offered longest ago."""
        if self.unseen:
            return self.best(self.unseen)[0]
        earlier = (self.town.set_of_ids([v]) & self.matches for v in self.state.errand.offered)
        return self.best(next(filter(None, earlier), self.current))[0]

    def turned_down(self) -> bool:
        """The visitor has said no to what was put forward for want of a match, and nothing else."""
        chance = self.observation.chance_of
        return self.observation.prompt.no_match and chance("negate") > LIKELY > chance("inform")

    def marginal(self, column: int) -> dict[Want, float]:
        """The probability of each stated want of one slot."""
        chances: dict[Want, float] = {}
        for hypothesis in self.hypotheses:
            if want := hypothesis.wants[column]:
                chances[want] = chances.get(want, 0.0) + hypothesis.probability
        return chances

    def marginals(self) -> dict[str, dict[Want, float]]:
        return {slot: self.marginal(column) for column, slot in enumerate(self.slots)}

    @property
    def slots(self) -> list[str]:
        """Those that `hypotheses` speak of. A move may since have added more to the errand."""
        return self.state.errand.slots[: len(self.hypotheses[0].wants)]

    def chance_of_fit(self, venue: VenueSet) -> float:
        """The probability that a venue meets the visitor's goal."""
        chance = 0.0
        for hypothesis in self.hypotheses:
            if hypothesis.venues & venue:
                chance += hypothesis.probability
        return chance


def medium_of(said: Utterance) -> Medium:
    return "speech" if said.asr else "text" if said.text else "acts"


def take_in(
    state: DialogueState,
    town: Town,
    n_best: Sequence[ScoredActs] | None,
    weights: TrackerWeights,
    medium: Medium = "acts",
) -> Situation:
    """Bring `state` up to date with one turn. `n_best` is None where the visitor said nothing."""
    opening = n_best is None and state.turn == 0
    parts: list[Situation] = []
    if n_best and any(act.act == "also" for act in visit.likely_acts(n_best)):
        cut = visit.split(n_best, town)
        for earlier in cut.earlier:
            parts.append(_take_part(state, town, earlier, weights, medium, follows=bool(parts)))
            parts[-1].state = replace(state)  # with this part's errand in hand
        n_best = cut.last
    now = _take_part(state, town, n_best or (), weights, medium, follows=bool(parts))
    now.opening, now.earlier = opening, parts
    for part in (*parts, now) if parts else ():
        part.one_of_several = True
    lost = now.observation.unheard > LIKELY and not opening
    state.misheard = state.misheard + 1 if lost else 0
    state.unclear += 0.0 if opening else round(1 - now.observation.confidence, 3)
    state.turn += 1
    return now


def _take_part(
    state: DialogueState,
    town: Town,
    n_best: Sequence[ScoredActs],
    weights: TrackerWeights,
    medium: Medium,
    follows: bool,
) -> Situation:
    """Take in what a turn says of one errand. `follows`: it has spoken of another before."""
    said = visit.likely_acts(n_best)
    slots = [act.slot for act in said]
    goes_back = ERRAND in slots and COMPARE not in slots
    if goes_back:
        n_best = visit.go_back(state, town, n_best)
    if ORDER in slots and state.venue is None:
        n_best = visit.as_orders(n_best)
    observation = Observation(n_best, prompt_of(*state.last_acts), town, state.venue is not None)
    restarted = observation.chance_of("restart") >= SURE_ENOUGH_TO_RESTART
    if restarted:
        _start_over(state)
    elif visit.turn_to_errand(
        state, observation, town, medium == "text", follows and not goes_back
    ):
        observation = Observation(n_best, prompt_of(), town, state.venue is not None)
    scope = wishes.scope_of(state, town) if state.errand.wishes else 0
    hypotheses = update_belief(state, observation, town, weights)
    if scope or observation.wishes or state.other_errands:
        moved_on = bool(scope) and not scope & wishes.scope_of(state, town)
        wishes.note_wishes(state, observation, moved_on)

    top, venue = hypotheses[0], town.venue(state.venue)
    goal = {slot: want for slot, want in zip(state.errand.slots, top.wants, strict=True) if want}
    if state.errand.wishes:
        top.venues = wishes.narrowed(top.venues, goal, state.errand.wishes, town)
    current = 0 if venue is None else 1 << town.index_of[venue.id]
    now = Situation(
        state,
        town,
        observation,
        hypotheses,
        goal,
        top.venues,
        venue,
        current,
        False,
        restarted,
        medium,
        said,
    )
    now.questions = _note_questions(now)
    return now


def _start_over(state: DialogueState) -> None:
    fresh = DialogueState(state.town, state.policy, state.turn, state.seed, state.live)
    for name in state.__struct_fields__:
        setattr(state, name, getattr(fresh, name))


def _note_questions(now: Situation) -> list[Question]:
    """The questions to answer. Those that have no venue yet are kept pending."""
    pending = now.state.errand.pending
    questions = pending[:]
    for question, chance in now.observation.venue_questions().items():
        if question not in questions and len(questions) < MAX_QUESTIONS:
            questions.append(question)
            if chance >= LIKELY and not now.fits and question[0] not in IN_OWN_WORDS:
                pending.append(question)
    return questions
