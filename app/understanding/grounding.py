"""Meanings to acts in this town and at this point of the dialogue."""

from app.dialogue.belief.prompt import Prompt
from app.dialogue.state import DialogueState
from app.understanding.choices import ANY, Meaning
from app.understanding.mentions import REFERENCE
from cicerone.acts import DONTCARE, MATCH_LIST, THIS, Act, canonical
from tourist_db import wants
from tourist_db.town import Town

PRICES = ("free", "cheap", "moderate", "expensive")
COMPARISONS = ("cheaper", "dearer")
"""As the value of a request: the visitor wants such a venue, and there is none."""
SERVED_AT = {"food": "restaurant", "drinks": "bar"}


def ground(meaning: Meaning, state: DialogueState, prompt: Prompt, town: Town) -> list[Act]:
    """No acts where the meaning adds nothing, or points at something that isn't there."""
    act, slot, values = meaning
    if not slot:
        return _intent(act, prompt, town)
    if act == "request":
        return [Act(act, slot, *values[:1])]
    if slot == THIS:
        return [Act(act, other, DONTCARE) for other in state.proposal or (THIS,)]
    if values[0].startswith(REFERENCE):
        mark = values[0].removeprefix(REFERENCE)
        values = _referent(slot, mark, state, town)
        if not values:
            return _pointing_at_nothing(slot, mark, state)
    if slot == "name":
        return _about_venues(act, values, state, town)
    if act == "confirm" and state.venue is not None:
        return [Act("request", slot) if values[1:] else Act(act, slot, *values)]
    if (act, slot, values) == ("inform", "city", (town.name,)):
        values = ANY  # true of the whole town, though few of its venues may say so
    if values == ANY or town.can_search(slot):
        return [Act(act, slot, value) for value in values]
    if slot in SERVED_AT and SERVED_AT[slot] not in town.ontology.types:
        return [Act("inform", "type", SERVED_AT[slot])] if act != "deny" else []
    # The town can't be searched by this, so say of the venue on offer what is known.
    return [Act("request", slot)] if values else []


def _intent(act: str, prompt: Prompt, town: Town) -> list[Act]:
    asked = prompt.asked
    answers = asked and not prompt.confirming and town.ontology.is_yes_no(asked)
    if answers and act in ("affirm", "negate"):
        # Whoever doesn't need parking has nothing against it.
        return [Act("inform", asked, "yes" if act == "affirm" else DONTCARE)]
    return [Act(act)]


def _about_venues(act: str, names: tuple[str, ...], state: DialogueState, town: Town) -> list[Act]:
    current = town.venue(state.venue)
    if current and canonical(current.name) in names:
        if act == "deny":
            return [Act("reqalts")]
        names = (canonical(current.name),)
    if names[1:]:
        met = (town.venue(venue) for venue in (*state.listed, *state.offered))
        seen = {canonical(venue.name) for venue in met if venue}
        if "name" in state.errand.slots:
            # After "Pizza Hut", "the Cherry Hinton one" is one of its branches.
            sought = state.errand.want("name")
            seen.update(() if wants.is_exclusion(sought) else wants.values_of(sought))
        names = tuple(name for name in names if name in seen) or names
    return [Act("deny" if act == "deny" else "inform", "name", name) for name in names]


def _referent(slot: str, mark: str, state: DialogueState, town: Town) -> tuple[str, ...]:
    if slot == "name":
        venue = town.venue(_pointed_at(mark, state))
        return (canonical(venue.name),) if venue else ()
    venue = town.venue(state.venue)
    held = state.errand.want(slot)
    if venue and slot in venue.facts:
        current = tuple(canonical(value) for value in venue.values(slot))
    else:
        stated = wants.constrains(held) and not wants.is_exclusion(held)
        current = tuple(wants.values_of(held)) if stated else ()
    if mark == "same":
        return current
    scale = PRICES[::-1] if mark == "cheaper" else PRICES
    utmost = "cheap" if mark == "cheaper" else "expensive"
    level = max((scale.index(value) for value in current if value in scale), default=len(scale))
    offered = town.ontology.values.get(slot, {})
    kinds = town.having("type", canonical(venue.first("type"))) if venue else town.everything
    beyond = (p for p in scale[level + 1 :] if p in offered and town.having(slot, p) & kinds)
    return tuple(beyond) or (() if venue and level < len(scale) else (utmost,))


def _pointing_at_nothing(slot: str, mark: str, state: DialogueState) -> list[Act]:
    if mark in COMPARISONS:
        return [Act("request", slot, mark)]
    if slot == "name" and mark != "other" and state.listed:
        return [Act("request", MATCH_LIST)]
    return [Act("reqalts")] if slot == "name" and state.venue is not None else []


def _pointed_at(mark: str, state: DialogueState) -> int | None:
    on_list = state.last_action == "list" or state.venue in state.listed or not state.offered
    venues = state.listed if on_list else state.offered
    if mark == "other":
        pool = venues if len(venues) == 2 else state.offered
        return next((venue for venue in reversed(pool) if venue != state.venue), None)
    if mark == "last":
        return venues[-1] if venues else None
    return venues[int(mark) - 1] if int(mark) <= len(venues) else None
