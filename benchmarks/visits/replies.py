"""What a reply says, as far as a grader needs to know."""

import re
from dataclasses import dataclass

from benchmarks.visits.towns import Row, fold, words

DOUBT = re.compile(
    r"(don't|do not|doesn't|does not) (know|say|list|mention|record)"
    r"|(don't|do not) have (a |an |any |the |that|its |their |enough )"
    r"|(can't|cannot|couldn't|unable to) (tell|say|confirm|promise|check|be sure|vouch|guarantee)"
    r"|not (sure|listed|recorded|known|certain)|no (information|record|details|note|word)"
    r"|nothing (on|about|in my)|unknown"
)
NOTHING = re.compile(
    r"there(?: is| are|'s) no\b|there (isn't|aren't)|\bnothing\b|\bnone\b|know of (no|any)"
    r"|(couldn't|can't|cannot|didn't) find|\bno (other|cheaper|closer|nearer)|the only\b"
    r"|(is|it's) (already )?the (cheapest|closest|nearest)|don't know of"
)
NEGATION = re.compile(r"\b(no|not|closed|shut|without|never)\b|n't\b")
PHONE = re.compile(r"\+?\d[\d ()-]{6,}\d")
QUESTIONS = {"request", "select", "expl-conf"}


@dataclass
class Reply:
    text: str
    acts: list
    venue: Row | None
    venues: list
    wishes: list
    sources: list

    @classmethod
    def read(cls, body, town):
        venue = town.row_of(body["venue"]) if body.get("venue") else None
        return cls(
            fold(body["text"]),
            body["acts"],
            venue,
            [town.row_of(each) for each in body.get("venues") or []],
            body.get("wishes") or [],
            body.get("sources") or [],
        )

    def has(self, *names):
        return any(act["act"] in names for act in self.acts)

    def names(self, row):
        name = " ".join(words(row.name)).removeprefix("the ")
        return f" {name} " in f" {' '.join(words(self.text))} "

    @property
    def offered(self):
        """The venue, if the reply speaks of it: `venue` alone may be left from an earlier turn."""
        return self.venue if self.venue and (self.has("offer") or self.names(self.venue)) else None

    @property
    def named(self):
        return self.venues or ([self.offered] if self.offered else [])

    @property
    def asked(self):
        """The slots that the reply asks about, where it offers nothing."""
        if self.named:
            return set()
        return {act.get("slot") or "" for act in self.acts if act["act"] in QUESTIONS}

    @property
    def sentences(self):
        return re.split(r"(?<=[.!?])\s+", self.text)

    @property
    def doubts(self):
        return bool(DOUBT.search(self.text))

    @property
    def finds_nothing(self):
        return self.has("canthelp") or bool(NOTHING.search(self.text))

    @property
    def yes_or_no(self):
        """True or False for a reply that starts with yes or no, and otherwise None."""
        start = re.match(r"(?:(?:i'm )?(?:sorry|afraid),? )?(yes|no|not)[,.:;!]", self.text)
        return start and start[1] == "yes"

    def admits(self, topic):
        """Whether it says that a wish, given as a pattern, is unmet or can't be confirmed."""
        return any(
            wish["status"] != "met" and re.search(topic, fold(wish["words"]), re.I)
            for wish in self.wishes
        ) or any(
            re.search(topic, sentence, re.I)
            and any(sign.search(sentence) for sign in (DOUBT, NOTHING, NEGATION))
            for sentence in self.sentences
        )

    def reservations(self, besides=()):
        """`unknown` and `unmet`, as it admits to either about a wish other than those topics."""

        def is_other(text):
            return not any(re.search(topic, fold(text), re.I) for topic in besides)

        found = {wish["status"] for wish in self.wishes if is_other(wish["words"])} - {"met"}
        for sentence in filter(is_other, self.sentences):
            found |= {"unknown"} if DOUBT.search(sentence) else set()
            found |= {"unmet"} if NOTHING.search(sentence) else set()
        return found | ({"unmet"} if self.has("canthelp") else set())

    def tells(self, column, value):
        """Whether it gives a cell's value, allowing for a clerk's rewording."""
        if re.search("phone|telefono", column, re.I) and (phone := PHONE.search(value)):
            return digits(phone[0])[-7:] in digits(self.text)
        if any(act["act"] == "inform" and fold(act.get("value")) == value for act in self.acts):
            return True
        if re.search("hours|horario", column, re.I) and (hours := clock_hours(value)):
            return bool(hours & clock_hours(self.text)) or "closed" in self.text
        wanted = [word for word in words(value) if word not in ("http", "https", "www")]
        if not wanted:
            return value in self.text
        said = words(self.text)
        if len(wanted) > 12:
            runs = (" ".join(wanted[start : start + 5]) for start in range(len(wanted) - 4))
            if any(run in " ".join(said) for run in runs):
                return True
        stems = {word[:6] for word in said}
        figures = [word for word in wanted if word.isdigit()]
        if figures and re.search("price|fee", column, re.I):
            return figures[0] in said
        return sum(word[:6] in stems for word in wanted) >= 0.7 * len(wanted)

    def journeys_km(self):
        """Each distance or walking time in it, as kilometres."""
        units = {"km": 1, "kilomet": 1, "mile": 1.61, "min": 0.075, "hour": 4.5, "m": 0.001}
        found = re.findall(
            r"(\d[\d,]*\.?\d*)[ -]?(km|kilomet|mile|min|hour|m(?=etre|eter|\b))", self.text
        )
        found += [("1", "min")] if re.search(r"\b(a|one) minute", self.text) else []
        return [float(amount.replace(",", "")) * units[unit] for amount, unit in found]


def digits(text):
    return re.sub(r"\D", "", text)


def clock_hours(text):
    text = text.replace("midnight", "12").replace("noon", "12")
    return {int(hour) % 12 for hour in re.findall(r"(?<![\d:.])(\d\d?)(?!\d)", text)}
