"""A scripted visitor to the demo town, whose wishes go beyond food, area and price range.

Its sentences are model-written. It judges an offer by the venue's own facts, as on its card.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

MAX_TURNS = 10
OPENINGS = ("I'm looking for {}", "We need {}", "Can you find us {}", "I'd like {}")
REMINDERS = ("No, I need {}", "Sorry, I asked for {}", "It has to be {}")
PHONE = ("What's the phone number?", "Could I have their phone number, please?")
FACILITIES = {
    "wheelchair": ("with wheelchair access", "that is wheelchair accessible"),
    "outdoor seating": ("with outdoor seating", "where we can sit outside"),
    "vegan": ("with vegan food", "with vegan options"),
    "gluten free": ("with gluten free food",),
    "dogs": ("that allows dogs", "where dogs are welcome"),
}
UNKNOWABLE = {"high chair": "with high chairs", "pool table": "with a pool table"}
"""No venue says, so the guide must own up to not knowing."""


@dataclass
class Wish:
    words: str
    holds: Callable[[dict], bool]


def least(venue, slot):
    """The first number of a fact, or of the first in a list."""
    fact = venue.get(slot, "")
    found = re.search(r"[\d.]+", fact if isinstance(fact, str) else fact[0])
    return float(found[0]) if found else None


def wishes_met_by(target, rivals, chance):
    """One wish of each kind that this venue meets."""
    street, rating = target["address"].split(" ", 1)[1], least(target, "rating")
    wishes = [Wish(f"on {street}", lambda venue: street in venue.get("address", ""))]
    if slots := [slot for slot in FACILITIES if target.get(slot) == "yes"]:
        slot = chance.choice(slots)
        wishes.append(Wish(chance.choice(FACILITIES[slot]), lambda v: v.get(slot) == "yes"))
    if price := least(target, "price"):
        ceiling = 10 * int(price * 1.6 / 10 + 1)
        words = chance.choice(("for under {} pounds", "for no more than {} pounds"))
        wishes.append(Wish(words.format(ceiling), lambda v: (least(v, "price") or 0) <= ceiling))
    if rating >= 4:
        wishes.append(Wish("rated at least 4", lambda venue: (least(venue, "rating") or 0) >= 4))
    if rating == max(least(rival, "rating") for rival in rivals):
        wishes.append(Wish("with the best rating", lambda v: (least(v, "rating") or 0) >= rating))
    return wishes


class WishfulVisitor:
    """Succeeds on getting, in ten turns, the phone number of a venue that meets every wish."""

    def __init__(self, venues, chance):
        self.chance = chance
        target = chance.choice([v for v in venues if v["type"] in ("restaurant", "bar", "hotel")])
        kind = {slot: target[slot] for slot in ("food", "type") if slot in target}

        def is_of_the_kind(venue):
            return all(venue.get(slot) == value for slot, value in kind.items())

        noun = " ".join(kind.values())
        self.kind = Wish(f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}", is_of_the_kind)
        possible = wishes_met_by(target, filter(is_of_the_kind, venues), chance)
        self.wishes = chance.sample(possible, min(chance.choice((1, 2)), len(possible)))
        self.unknowable = chance.choice([*UNKNOWABLE]) if chance.random() < 0.25 else None
        self.turns, self.first_fit, self.success = 0, None, False
        self.next_words = chance.choice(OPENINGS).format(self._wanted(self.wishes))

    @property
    def finished(self):
        return self.success or self.turns >= MAX_TURNS

    def words(self):
        self.turns += 1
        return self.next_words

    def hear(self, reply):
        """With no reply, the visitor says the same again."""
        if reply is None:
            return
        if self.unknowable and self.unknowable in reply.text.lower():
            self.unknowable = None
        venue, last = reply.venue, reply.acts[-1] if reply.acts else None
        unmet = [wish for wish in self.wishes if not (venue and wish.holds(venue))]
        if venue and self.kind.holds(venue) and not unmet and not self.unknowable:
            self.first_fit = self.first_fit or self.turns
            self.success = venue["phone"] in reply.text
            self.next_words = self.chance.choice(PHONE)
        elif (
            last
            and last.act == "request"
            and last.slot in ("area", "pricerange", "stars", "drinks")
        ):
            self.next_words = "I don't mind"
        elif (
            last
            and last.act == "expl-conf"
            and (last.value or "?") in self._wanted(self.wishes).lower()
        ):
            self.next_words = "Yes, that's right"
        elif self.turns % 4 == 0 or any(act.act == "canthelp" for act in reply.acts):
            self.next_words = f"Let's start again. I need {self._wanted(self.wishes)}"
        else:
            self.next_words = self.chance.choice(REMINDERS).format(self._wanted(unmet))

    def outcome(self):
        return self.success, 20 * self.success

    def _wanted(self, wishes):
        unknowable = [UNKNOWABLE[self.unknowable]] if self.unknowable else []
        return " ".join([self.kind.words, *(wish.words for wish in wishes), *unknowable])
