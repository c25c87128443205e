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
KILOMETRES = {"km": 1, "kilomet": 1, "mile": 1.61, "min": 0.075, "hour": 4.5, "m": 0.001}
COMMON_WORDS = set(
    words("a an the it its is are has have for of to in at on and or they there you i")
)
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
        """True or False by the first sentence that starts with yes or no, and otherwise None."""
        start = re.search(
            r"(?:^|[.!?] )(?:(?:i'm )?(?:sorry|afraid),? )?(yes|no|not)[,.:;!]", self.text
        )
        return start and start[1] == "yes"

    def doubts_about(self, question):
        """Whether it says that it doesn't know, and not just of some other matter."""
        return any(is_doubt_about(sentence, question) for sentence in self.sentences)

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

    def reservations(self, question, besides=()):
        """`unknown` and `unmet`, as it admits to either about a wish other than those topics."""

        def is_other(text):
            return not any(re.search(topic, fold(text), re.I) for topic in besides)

        found = {wish["status"] for wish in self.wishes if is_other(wish["words"])} - {"met"}
        for sentence in filter(is_other, self.sentences):
            found |= {"unknown"} if is_doubt_about(sentence, question) else set()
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
        starts = {word[:6] for word in said}
        figures = [word for word in wanted if word.isdigit()]
        if figures and re.search("price|fee", column, re.I):
            return figures[0] in said
        return sum(word[:6] in starts for word in wanted) >= 0.7 * len(wanted)

    def fits_journey(self, km):
        """Whether a distance or walking time in it suits a straight line; None if it has none."""
        text = re.sub(r"\b(a|one) minute", "1 minute", self.text)
        found = re.findall(
            r"(\d[\d,]*\.?\d*)[ -]?(km|kilomet|mile|min|hour|m(?=etre|eter|\b))", text
        )
        for figure, unit in found:
            told = float(figure.replace(",", "")) * KILOMETRES[unit]
            slack = 0.3 if unit in ("min", "hour") else 0.1  # times are rounded more coarsely
            if 0.75 * km - slack <= told <= 1.5 * km + slack:
                return True
        return False if found else None


def is_doubt_about(sentence, question):
    if not DOUBT.search(sentence):
        return False
    matter = re.search(r"know (?:whether|if|what|its|the(?! answer)) (.*)", sentence)
    return not matter or bool(stems(matter[1]) & stems(question))


def stems(text):
    return {word[:4] for word in words(text.replace("_", " ")) if word not in COMMON_WORDS}


def digits(text):
    return re.sub(r"\D", "", text)


def clock_hours(text):
    text = text.replace("midnight", "12").replace("noon", "12")
    return {int(hour) % 12 for hour in re.findall(r"(?<![\d:.])(\d\d?)(?!\d)", text)}
