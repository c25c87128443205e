"""Dialogue acts, under the names of DSTC2."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from cicerone.errors import Invalid
from cicerone.records import Record, doc

UserActName = Literal[
    "hello", "inform", "request", "confirm", "deny", "affirm", "negate", "reqalts", "reqmore",
    "repeat", "restart", "ack", "thankyou", "bye", "help", "also",
]  # fmt: skip
SystemActName = Literal[
    "welcomemsg", "request", "expl-conf", "impl-conf", "select", "offer", "inform", "canthelp",
    "suggest", "reqmore", "repeat", "bye",
]  # fmt: skip
USER_ACTS = frozenset(get_args(UserActName))
SYSTEM_ACTS = frozenset(get_args(SystemActName))

DONTCARE = "dontcare"
"""The value that lifts a constraint."""
UNKNOWN = "unknown"
"""The value that the system gives for a fact that the database lacks."""
THIS = "this"
"""The slot that stands for whatever the system just asked about."""

# Slots that belong to the conversation and not to any town.
MATCH_COUNT = "match-count"
"""`request`: how many venues fit? `inform`: that number."""
MATCH_LIST = "match-list"
"""`request`: name the venues that fit. `inform`: one of those names."""
ERRAND = "errand"
"""`inform`: go back to the errand for this kind of place. The act `also` starts another."""
COMPARE = "compare"
"""`request`: set the venues that are named side by side, by the slot that is its value."""
PLAN = "plan"
"""`request`: plan a `morning`, `afternoon`, `evening` or `day`."""
OUT_OF_SCOPE = "out-of-scope"
"""`request` and `canthelp`: a service that a guide doesn't give, such as `booking` or `taxi`."""
EVENTS = "events"
"""`request`: what's on? The value is a subject. `inform`: an event's title."""
EVENTS_WHEN = "events-when"
"""What `open` becomes in a turn that asks for events, where it constrains no venue."""
QUESTION = "question"
"""`request`: what no field answers, in the visitor's words, about the venue under discussion or
else the town. `inform`: the ref of the note that answers it, `description`, or `unknown`."""
TOWN_QUESTION = "town-question"
"""The same, about the town even where a venue is under discussion."""
IN_OWN_WORDS = (QUESTION, TOWN_QUESTION)
WISH = "wish"
"""`inform` and `deny`: a wish that is no slot, in the visitor's words. A common one is marked with
its concept, as in `wish:allergy`."""
LANGUAGE = "language"
"""`request` and `canthelp`: the code of a language that the guide doesn't speak."""

MAX_ACTS = 32
MAX_VALUE = 200


Confidence = Annotated[float, Meta(ge=0, le=1.05)]
"""Over 1 to allow for rounding."""


class Act(Record, frozen=True, omit_defaults=True, forbid_unknown_fields=True):  # type: ignore[misc]
    act: Annotated[
        str,
        Meta(max_length=40),
        doc(
            "A visitor's: hello inform request confirm deny affirm negate reqalts reqmore repeat "
            "restart ack thankyou bye help. The guide's: welcomemsg request expl-conf impl-conf "
            "select offer inform canthelp suggest reqmore repeat bye."
        ),
    ]
    slot: Annotated[
        Annotated[str, Meta(max_length=200)] | None,
        doc("One of the town's, or `this` for whatever was just asked about."),
    ] = None
    value: Annotated[str | None, doc("`dontcare` lifts a constraint.")] = None


class ScoredActs(Record, forbid_unknown_fields=True):
    """One entry of an N-best list of meanings. No acts: nothing was understood."""

    acts: Annotated[list[Act], Meta(max_length=MAX_ACTS)]
    confidence: Confidence = 1.0


def wish_act(words: str, concept: str = "", wanted: bool = True) -> Act:
    """The act for a wish that is no slot."""
    return Act("inform" if wanted else "deny", f"{WISH}:{concept}" if concept else WISH, words)


def check_user_acts(acts: list[Act]) -> None:
    for item in acts:
        if item.act not in USER_ACTS:
            known = ", ".join(sorted(USER_ACTS))
            raise Invalid(f"There is no user act {item.act!r}. Use one of: {known}.")
        if item.value is not None and len(item.value) > MAX_VALUE:
            raise Invalid(f"An act's value has at most {MAX_VALUE} characters.")


def canonical(value: str) -> str:
    """The form in which values are tracked and compared.

    >>> canonical(" Modern  European")
    'modern european'
    """
    return " ".join(value.lower().split())
