"""All that is remembered between the turns of a dialogue.

Every list and dict is bounded. Slots and values are strings and venues are ids, so a state stays
good when its town changes. It is stored as a JSON array: add fields at the end, with a default.
"""

from msgspec import Struct, field

Goal = tuple[str, ...]
"""One want (see `tourist_db.wants`) for each of `DialogueState.slots`."""
PlainAct = tuple[str, str | None, str | None]

MAX_REMEMBERED_VENUES = 40
GROUNDED = 0.5
"""How surely a want must have been agreed to, to count as grounded."""


class DialogueState(Struct, array_like=True, gc=False):
    town: str
    policy: str
    turn: int = 0

    slots: list[str] = []
    """The slots that the goals speak of."""
    goals: list[Goal] = field(default_factory=lambda: [()])
    """The partitions of the goal space, likeliest first. One covers all values of a slot that it
    leaves unstated."""
    evidence: list[float] = field(default_factory=lambda: [1.0])
    """Each goal's probability before the venue prior, which is applied afresh at every turn."""
    grounded: dict[str, tuple[str, float]] = {}
    """Per slot, a want that the visitor confirmed or let pass, and how surely."""

    venue: int | None = None
    """The venue under discussion."""
    offered: list[int] = []
    """The venues offered so far, oldest first."""
    listed: list[int] = []
    """The venues of the last list that was read out."""
    pending: list[tuple[str, str | None]] = []
    """Questions asked before there was a venue to answer them about."""
    answered: list[str] = []
    """The slots given on request about the venue under discussion."""
    proposal: dict[str, str] = {}
    """The change of goal just put forward for want of a match; a yes accepts it."""

    last_acts: list[PlainAct] = []
    last_action: str = ""
    repeats: int = 0
    """How many times in a row the last acts have been said again."""
    misheard: int = 0
    """How many turns in a row were not understood."""
    friction: int = 0
    """How many times a stated want of the top goal has been overturned."""
    last_questions: list[tuple[str, str | None]] = field(default_factory=list)
    """What the last move answered, so that it can be said again."""
