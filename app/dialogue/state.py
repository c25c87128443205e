"""All that is remembered between the turns of a dialogue.

Every list and dict is bounded. Slots and values are strings and venues are ids, so a state stays
good when its town changes. It is stored by field name, so a new field needs only a default. Any
other change takes a new version, and an upgrade in `app.storage.states`.
"""

from collections.abc import Mapping
from datetime import datetime

from msgspec import Struct, field

from tourist_db.meaning.wishes import Wish
from tourist_db.wants import UNSTATED, Want

Partition = tuple[Want, ...]
"""A goal as the tracker holds it: one want for each of `Errand.slots`. It covers all values of a
slot that it leaves unstated."""
PlainAct = tuple[str, str | None, str | None]
Question = tuple[str, str | None]
"""A slot, and the value if the question names one: "does it have parking?"."""

VERSION = 2
MAX_REMEMBERED_VENUES = 40
MAX_OTHER_ERRANDS = 4
MAX_WISHES = 8
GROUNDED = 0.5
"""How surely a want must have been agreed to, to count as grounded."""


class Errand(Struct, omit_defaults=True, gc=False):
    """One search: a hotel for tonight, say. A visitor may have several."""

    slots: list[str] = []
    """The slots that the goals speak of."""
    goals: list[Partition] = field(default_factory=lambda: [()])
    """What the visitor may be after, likeliest first."""
    evidence: list[float] = field(default_factory=lambda: [1.0])
    """Each goal's probability before the venue prior, which is applied afresh at every turn."""
    grounded: dict[str, tuple[Want, float]] = {}
    """Per slot, a want that the visitor confirmed or let pass, and how surely."""
    wishes: list[Wish] = []
    """At most `MAX_WISHES`, oldest first."""

    venue: int | None = None
    """The venue under discussion."""
    offered: list[int] = []
    """The venues offered so far, oldest first."""
    asked: list[str] = []
    """The slots that the guide has asked about."""
    pending: list[Question] = []
    """Questions asked before there was a venue to answer them about."""
    answered: list[str] = []
    """The slots given on request about the venue under discussion."""

    def want(self, slot: str) -> Want:
        """What the likeliest goal wants of a slot."""
        return self.goals[0][self.slots.index(slot)] if slot in self.slots else UNSTATED

    def adopt(self, changes: Mapping[str, Want]) -> None:
        """Settle on the likeliest goal, with these wants in place of its own."""
        goal = dict(zip(self.slots, self.goals[0], strict=True)) | dict(changes)
        self.wishes = [wish for wish in self.wishes if not any(map(wish.is_about, changes))]
        self.slots, self.goals, self.evidence = [*goal], [(*goal.values(),)], [1.0]


class EventShown(Struct, gc=False):
    ref: str
    start: datetime
    end: datetime


class EventSearch(Struct, omit_defaults=True, gc=False):
    """The last "what's on?"."""

    subject: str = ""
    when: str | None = None
    """A value of `open`."""
    places: dict[str, str] = {}
    """The wants that the events' venues must meet."""
    told: list[str] = []
    """The refs of the events named so far."""
    shown: list[EventShown] = []
    """The events named last. The first is the one under discussion."""


class DialogueState(Struct, omit_defaults=True, tag=VERSION, tag_field="version", gc=False):
    town: str
    policy: str
    turn: int = 0
    seed: int = 0
    """Picks among venues that are equally good."""
    live: bool = False
    """It takes place at a real time, so venues that are open then come first."""

    errand: Errand = field(default_factory=Errand)
    """The errand in hand."""
    other_errands: list[Errand] = []
    """Those set aside, oldest first; at most `MAX_OTHER_ERRANDS`."""
    listed: list[int] = []
    """The venues of the last list that was read out."""
    proposal: dict[str, str] = {}
    """The change of goal just put forward for want of a match; a yes accepts it."""
    position: tuple[float, float] | None = None
    """Where the visitor last was, to about 100 m. Erased when the dialogue expires."""
    events: EventSearch | None = None

    last_acts: list[PlainAct] = []
    last_action: str = ""
    last_questions: list[Question] = []
    """What the last move answered, so that it can be said again."""
    repeats: int = 0
    """How many times in a row the last acts have been said again."""
    repeats_so_far: int = 0
    """The same, over the whole dialogue."""
    unclear: float = 0.0
    """The sum over turns of what the likeliest reading's confidence fell short of 1."""
    misheard: int = 0
    """How many turns in a row were not understood."""
    failures: int = 0
    """How many turns in a row brought the visitor nothing."""
    friction: int = 0
    """How many times a stated want of the top goal has been overturned."""

    @property
    def venue(self) -> int | None:
        """The venue under discussion: that of the errand in hand."""
        return self.errand.venue

    @property
    def speaks_of_events(self) -> bool:
        return self.last_action == "events"

    @property
    def offered(self) -> list[int]:
        """The venues offered in any errand, ending with the latest of the errand in hand."""
        return [venue for errand in (*self.other_errands, self.errand) for venue in errand.offered]
