"""Labelled sentences from the grammar in `data/sentences.txt`, set in the demo town."""

import random
import re
import string
from dataclasses import dataclass, field
from importlib.resources import files
from itertools import islice, repeat

from app.dialogue.state import DialogueState, PlainAct
from app.english.glossary import glossary
from app.english.reading.spotting import Spotter
from app.english.words import PUNCTUATION, english, split
from app.fitting.language.examples import Dataset, Example
from cicerone.acts import DONTCARE, THIS, Act
from cicerone.wire.turns import ScoredText, Utterance
from tourist_db.demo import demo_venues
from tourist_db.town import Town

ATMOSPHERES = ("lively", "cosy", "old fashioned", "formal", "rustic", "groups", "brunch")
"""Values for a slot of which the glossary knows nothing."""
POOL_OF_SLOT = {
    "food": "food", "area": "area", "pricerange": "price", "type": "kind", "stars": "stars",
    "drinks": "drink", "atmosphere": "other",
}  # fmt: skip
SITUATIONS = {
    "opening": 2, "offered": 8, "asked": 3, "amenity": 0.5, "confirming": 1.5, "wrapping up": 1,
    "no match": 1.5, "listed": 1,
}  # fmt: skip
OPENINGS = ("welcomemsg", "repeat")
ODD_NAMES = 100
SPOKEN_SHARE = 0.25

_CHOICE = re.compile(r"\(([^()]*)\)")
_RULE = re.compile(r"<([a-z ]+)>")
_MARK = re.compile(r'\{([-+?=!~])"?([^{}"]+)("?)\}|@(\w+)(?::([\w-]+))?')
_ALTERNATIVE = re.compile(r"(how|what) about")
_ACTS = {"+": "inform", "-": "deny", "?": "confirm"}


@dataclass(slots=True)
class _Draft:
    asked: str
    acts: set[Act] = field(default_factory=set)
    said: dict[str, str] = field(default_factory=dict)
    """Each phrase that was drawn from a pool, and that pool."""


def generated(count: int, rng: random.Random) -> list[Dataset]:
    odd = count // 5
    return [_Generator(rng, False).dataset(count - odd), _Generator(rng, True).dataset(odd)]


class _Generator:
    def __init__(self, rng: random.Random, odd_names: bool) -> None:
        """Venues named by the grammar's own words teach when a word is not a name."""
        self.rng = rng
        grammar = (files(__package__) / "data" / "sentences.txt").read_text("utf-8")
        venues = demo_venues()
        unusual = sorted(english().known.intersection(split(grammar)) - english().everyday)
        for venue, word in zip(venues, rng.sample(unusual, ODD_NAMES * odd_names), strict=False):
            venue.facts["name"] = word.title()
        for venue in venues:
            venue.facts["atmosphere"] = rng.choice(ATMOSPHERES)
            venue.facts["playroom"] = rng.choice(("yes", "no"))
        self.town = Town("demo", venues)
        self.spotter = Spotter(self.town)
        self.rules: dict[str, list[str]] = {}
        for line in grammar.splitlines():
            if line.startswith("["):
                alternatives = self.rules[line.strip("[]")] = []
            elif line and not line.startswith("#"):
                alternatives.append(line)
        self.pools = self._pools()

    def _pools(self) -> dict[str, list[str]]:
        words, values, rng = glossary(), self.town.ontology.values, self.rng
        usual = {
            slot: [w for line in lines for w in line] for slot, lines in words.synonyms.items()
        }
        slots = {slot.name: slot for slot in words.slots}
        searchable = [w for s in ("area", "pricerange", "food") for w in slots[s].words[:5]]
        facts = [w for slot in words.slots if not slot.having for w in slot.words[:3]]
        names = [venue.name for venue in self.town.venues]
        sounds = words.sound_alikes
        rare = sorted(english().known - english().common - english().proper)
        invented = ["martian", "sardinian", "tongan", "klingon"]
        misheard = sounds["thai"] * 3 + sounds["indian"]
        amenities = [w for slot in words.slots if slot.having for w in slot.words[:4]]
        pointers, prices = words.references["name"], words.references["pricerange"]
        services = words.services
        return {
            "food": [*values["food"], *invented] * 4
            + usual["food"]
            + sorted(words.peoples)
            + misheard,
            "area": [*values["area"]] * 8 + usual["area"] + sounds["centre"],
            "price": [*values["pricerange"]] * 12 + usual["pricerange"] + sounds["cheap"],
            "kind": [*values["type"], *values["category"]] * 10
            + usual["type"][20:]
            + rng.sample(rare, 10),
            "drink": usual["drinks"],
            "stars": [*"12345", "two", "three", "four", "five"],
            "other": list(ATMOSPHERES),
            "amenity": amenities + ["parking", "wifi", "playroom"] * 8,
            "name": [w for name in names for w in (name, name.lower(), max(name.split(), key=len))],
            "pointer": [w for key, said in pointers.items() for w in said if key != "other"],
            "comparison": prices["cheaper"] + prices["dearer"],
            "searchable": [*searchable, "stars", "star rating", "atmosphere", "drinks", "location"],
            "detail": [*facts, "atmosphere", *["phone number", "address", "postcode"] * 6],
            "offtopic": services["other"] + services["emergency"] + services["delivery"],
            "word": sorted(english().common),
            "gibberish": [
                "".join(rng.choices(string.ascii_lowercase, k=3 + n % 7)) for n in range(500)
            ],
        } | {service: services[service][:5] for service in ("taxi", "weather", "transport")}

    def dataset(self, count: int) -> Dataset:
        examples = islice(filter(None, (self.example() for _ in repeat(None))), count)
        return Dataset(self.town, [[example] for example in examples], support=0.375)

    def example(self) -> Example | None:
        """None where the words around a phrase have changed what it stands for."""
        rng = self.rng
        situation = rng.choices(list(SITUATIONS), list(SITUATIONS.values()))[0]
        slot = "parking" if situation == "amenity" else rng.choice(list(POOL_OF_SLOT))
        anytime = situation == "opening" or rng.random() < 0.35
        template = self._expand("<turn>" if anytime else f"<turn {situation}>")
        draft = _Draft(slot if situation in ("asked", "amenity", "confirming") else "")
        text = _MARK.sub(lambda mark: self._fill(mark, draft), template)
        words = text.replace(" '", "'").split()
        if rng.random() < 0.5:
            words = [word for word in words if word not in PUNCTUATION]
        if rng.random() < 0.15:
            stray = rng.choice(self.pools[rng.choice(("word", "gibberish"))])
            words.insert(rng.randint(0, len(words)), stray)
        text = " ".join(words)
        spotted = {value for mention in self.spotter.spot(text)[1] for value in mention.values}
        if any(act.value not in (None, DONTCARE, "no", *spotted) for act in draft.acts):
            return None
        spoken = rng.random() < SPOKEN_SHARE
        said = Utterance(asr=self._n_best(text, draft)) if spoken else Utterance(text=text)
        acts = draft.acts - {Act("ack")} or draft.acts
        # Corpora call "how about Thai?" a request for alternatives; it does no harm either way.
        either_way = bool(_ALTERNATIVE.search(text)) and any(a.act == "inform" for a in acts)
        state = self._state(situation, slot)
        return Example(said, state, acts, unlabelled=lambda m: either_way and m.act == "reqalts")

    def _expand(self, template: str) -> str:
        chosen = 1
        while chosen:
            template, chosen = _CHOICE.subn(lambda m: self.rng.choice(m[1].split("|")), template)
        return _RULE.sub(lambda rule: self._expand(self.rng.choice(self.rules[rule[1]])), template)

    def _fill(self, mark: re.Match[str], draft: _Draft) -> str:
        sign, pool, literal, act, slot = mark.groups()
        if act:
            slot = (draft.asked or THIS) if slot == THIS else slot
            draft.acts.add(Act("inform", slot, DONTCARE) if act == "any" else Act(act, slot))
            return ""
        if literal or pool == THIS:
            phrase = pool if literal else draft.asked
        else:
            pool = POOL_OF_SLOT[draft.asked] if pool == "asked" else pool
            phrase = self.rng.choice(self.pools[pool])
            draft.said[phrase] = pool
            if pool in ("food", "area", "price", "kind") and self.rng.random() < 0.06:
                phrase += f" or {self.rng.choice(self.pools[pool])}"
        if sign != "=":
            draft.acts.update(self._acts(sign, phrase, pool))
        return phrase

    def _acts(self, sign: str, phrase: str, pool: str) -> list[Act]:
        """What a phrase stands for is the spotter's to say, given a frame that leaves no doubt."""
        frames = {"food": "{} food", "kind": "a {}", "stars": "{} stars", "name": "called {}"}
        frame = "does it have a {}" if sign == "?" and pool == phrase else frames.get(pool, "{}")
        frame = frame.replace(" a ", " ") if phrase.endswith("s") else frame
        for mention in self.spotter.spot(frame.format(phrase))[1][:1]:
            slot, values = mention.slot, mention.values
            if sign == "!":
                return [Act("request", slot, *values[:1])]
            if sign == "~":
                return [Act("inform", "area" if slot == "address" else slot, DONTCARE)]
            if sign == "-" and mention.sense.role == "amenity":
                return [Act("inform", slot, "no")]
            return [Act(_ACTS[sign], slot, value) for value in values]
        return []

    def _n_best(self, text: str, draft: _Draft) -> list[ScoredText]:
        """As a good recogniser hears it: the truth is drawn by the entries' own confidences."""
        rng = self.rng
        entries = [text]
        for _ in range(rng.randint(1, 4)):
            if draft.said and rng.random() < 0.3:
                phrase, pool = rng.choice(sorted(draft.said.items()))
                entries.append(text.replace(phrase, rng.choice(self.pools[pool])))
            else:
                words = text.split() or [""]
                words[rng.randrange(len(words))] = rng.choice(
                    ("", "the", rng.choice(self.pools["word"]))
                )
                entries.append(" ".join(words))
        shares = [
            rng.gammavariate(0.5 + (entry == 0) * 1.5, 1) + 1e-4 for entry in range(len(entries))
        ]
        return [
            ScoredText(e, share / sum(shares)) for e, share in zip(entries, shares, strict=True)
        ]

    def _state(self, situation: str, slot: str) -> DialogueState:
        rng = self.rng
        venue = rng.choice(self.town.venues)
        value = rng.choice(list(self.town.ontology.values[slot]))
        told = rng.choice(
            (("phone",), ("address",), ("type", "area", "food", "pricerange", "stars"))
        )
        facts: list[PlainAct] = [
            ("inform", s, venue.values(s)[0]) for s in told if s in venue.facts
        ]
        acts: dict[str, list[PlainAct]] = {
            "opening": [] if rng.random() < 0.3 else [(rng.choice(OPENINGS), None, None)],
            "offered": [("offer", "name", venue.name), *facts],
            "asked": [("request", slot, None)],
            "amenity": [("request", slot, None)],
            "confirming": [(rng.choice(("expl-conf", "expl-conf", "select")), slot, value)],
            "wrapping up": [(rng.choice(("reqmore", "reqmore", "repeat")), None, None)],
            "no match": [("canthelp", slot, value)],
            "listed": [("inform", "match-count", "5")],
        }
        has_venue = situation in ("offered", "wrapping up") or rng.random() < 0.25
        state = DialogueState("", "", last_acts=acts[situation], last_action=situation)
        state.errand.venue = venue.id if has_venue else None
        return state
