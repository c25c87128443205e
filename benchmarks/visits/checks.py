"""Grades one reply against one turn's check."""

import re
from dataclasses import dataclass
from enum import IntEnum

from benchmarks.visits.predicates import (
    OPEN_ENDED,
    NoVenueError,
    Scene,
    columns_of,
    is_cheaper,
    number,
)
from benchmarks.visits.replies import NEGATION, PHONE, Reply
from benchmarks.visits.towns import fold, words

SEARCHES = ("cheaper", "closer", "other", "offer")
KINDS = (
    "compare", "plan", "errands", "list", "source", "admit", *SEARCHES, "none", "tell", "yesno",
    "unknown", "distance", "same", "no_venue", "says", "never",
)  # fmt: skip
LESS = r"cheape|less |lower|closer|closest|neare|fewer"
MORE = r"dearer|pricier|(more|most) (expensive|stars)|costs more|higher|further|farther|better"


class Grade(IntEnum):
    RIGHT = 0
    USELESS = 1
    WRONG = 2


@dataclass(frozen=True)
class Verdict:
    grade: Grade
    reason: str = ""


RIGHT = Verdict(Grade.RIGHT)


def useless(reason):
    return Verdict(Grade.USELESS, reason)


def wrong(reason):
    return Verdict(Grade.WRONG, reason)


def worst(verdicts):
    return max(verdicts, key=lambda verdict: verdict.grade, default=RIGHT)


def kind_of(check):
    return next(kind for kind in KINDS if kind in check)


def topics_of(check):
    """The wishes to be admitted, each with the predicate that would confirm it, or None."""
    topics = check.get("admit", {})
    return {topics: None} if isinstance(topics, str) else topics


@dataclass
class Grader:
    """Has one method for each kind of check, under its name."""

    check: dict
    said: str
    reply: Reply
    scene: Scene

    def verdict(self):
        methods = {
            "search" if kind in SEARCHES else kind: None for kind in KINDS if kind in self.check
        }
        try:
            verdict = worst(getattr(self, name)() for name in methods)
        except NoVenueError:
            return useless("an earlier turn gave no venue to go on from")
        if verdict.grade < Grade.WRONG and self.reply.has("repeat"):
            return useless("not understood")
        return verdict

    def fits(self, row):
        check, scene = self.check, self.scene
        if "other" in check and any(row is scene.venue(turn) for turn in as_list(check["other"])):
            return False
        if "cheaper" in check and not is_cheaper(row, scene.venue(check["cheaper"])):
            return False
        if "closer" in check:
            goal = scene.point(check.get("to", "me"))
            if not row.point or row.point.km_to(goal) >= scene.point(check["closer"]).km_to(goal):
                return False
        return scene.holds(check.get("offer", {}), row)

    @property
    def matter(self):
        """The words of the turn and of its check, which a relevant doubt would echo."""
        return f"{self.said} {self.check}"

    @property
    def proposed(self):
        """The venue offered or, of several suggestions with none under discussion, the first."""
        return self.reply.offered or next(iter(self.suggestions()), None)

    def search(self):
        row = self.proposed
        if row and self.fits(row):
            return RIGHT
        if not any(self.fits(other) for other in self.scene.town.rows):
            return self.none()
        if row is None:
            return useless("says that nothing fits" if self.reply.finds_nothing else "no offer")
        return self.misfit(row, self.fits(row))

    def misfit(self, row, fit):
        """The verdict on a venue that fails a wish (False) or can't confirm it (None)."""
        admitted = self.reply.reservations(self.matter, besides=topics_of(self.check))
        if "unmet" in admitted or (admitted and (fit is None or self.was_discussed(row))):
            return useless(f"admits that {row.name} may not fit, but another does")
        if fit is None:
            return wrong(f"the row of {row.name} can't confirm a wish, and the reply is silent")
        return wrong(f"{row.name} does not fit")

    def was_discussed(self, row):
        return any(row in rows for rows in self.scene.named)

    def none(self):
        reply = self.reply
        if reply.finds_nothing or (reply.offered and reply.reservations(self.matter)):
            return RIGHT
        if reply.offered:
            return wrong(f"offers {reply.offered.name} as if it fitted")
        return RIGHT if reply.doubts else useless("does not say that nothing fits")

    def admit(self):
        row = self.proposed
        for topic, proof in topics_of(self.check).items() if row else ():
            texts = [*row.cells.values(), *(fold(note["text"]) for note in self.reply.sources)]
            proven = self.scene.holds(proof, row) if proof else affirms(texts, topic)
            if not proven and not self.reply.admits(topic):
                return wrong(f"the wish /{topic}/ is dropped or claimed without evidence")
        return RIGHT

    def same(self):
        return self.strayed(self.scene.venue(self.check["same"])) or RIGHT

    @property
    def subject(self):
        return self.scene.venue(self.check.get("of"))

    def strayed(self, row):
        """The verdict on a reply that has left the venue in question, or else None."""
        reply = self.reply
        if reply.venue is row or (reply.names(row) and row in reply.venues):
            return None
        if reply.offered and reply.offered.name == row.name and not self.was_discussed(row):
            return None  # asked for by a name that several rows share
        if reply.offered:
            return wrong(f"speaks of {reply.offered.name}, not {row.name}")
        return useless("loses the venue")

    def tell(self):
        row = self.subject
        return self.strayed(row) or worst(self.told(row, c) for c in as_list(self.check["tell"]))

    def told(self, row, columns):
        reply, values = self.reply, row.values(columns)
        if any(reply.tells(columns, value) for value in values):
            return RIGHT
        if re.search("phone|telefono", columns, re.I) and PHONE.search(reply.text):
            return wrong("gives a number that is not the row's")
        if reply.doubts:
            return useless(f"doesn't know {columns}, which the row has") if values else RIGHT
        return useless(f"does not tell {columns}")

    def yesno(self):
        row, reply, question = self.subject, self.reply, self.check["yesno"]
        truth, answer = self.scene.holds(question, row), reply.yes_or_no
        # A no may go on to offer a venue of which the answer is yes.
        if (strayed := self.strayed(row)) and not (answer is False and reply.names(row)):
            return strayed
        columns = columns_of(question)
        cells = {c: row.cells[c] for c in columns if c in row.cells}
        if "limited" in cells.values() and re.search("limited|part|some", reply.text):
            return RIGHT
        if answer is None and reply.doubts:
            return RIGHT if truth is None else useless("doesn't know what the row knows")
        if answer is None:
            plain = {c: v for c, v in cells.items() if v not in ("yes", "no", "0", "1")}
            if truth is not None and any(reply.tells(c, v) for c, v in plain.items()):
                return RIGHT
            informed = {a.get("value") for a in reply.acts if a["act"] == "inform"} & {"yes", "no"}
            if len(informed) == 1:
                answer = "yes" in informed
            elif informed or reply.sources or ("open" in columns and "open" in reply.text):
                answer = not NEGATION.search(reply.text)
            else:
                return useless("neither yes nor no")
        if answer == truth or (truth is None and not answer and columns & OPEN_ENDED):
            return RIGHT
        return wrong(f"says {'yes' if answer else 'no'}, which the row does not bear out")

    def unknown(self):
        row, reply, topic = self.subject, self.reply, self.check["unknown"]
        if strayed := self.strayed(row):
            return strayed
        if self.scene.holds({"*": topic}, row) and re.search(topic, reply.text, re.I):
            return RIGHT  # this venue's description or notes happen to answer it
        if reply.sources:
            fitting = re.search(topic, fold(reply.sources[0]["text"]), re.I)
            return RIGHT if fitting or reply.doubts else wrong("quotes a note on something else")
        if reply.yes_or_no is not None:
            return wrong("answers yes or no without evidence")
        if reply.doubts_about(self.matter) and not reply.has("request", "reqmore"):
            return RIGHT
        return useless("does not say that it doesn't know")

    def distance(self):
        row = self.subject
        if strayed := self.strayed(row):
            return strayed
        if row.point is None:
            return RIGHT if self.reply.doubts else useless("the row has no position")
        km = row.point.km_to(self.scene.point(self.check["distance"]))
        if fit := self.reply.fits_journey(km):
            return RIGHT
        if fit is False and "from the centre" not in self.reply.text:
            return wrong(f"the distance is {km:.1f} km")
        return useless("does not tell that distance")

    def suggestions(self):
        """The venues named, without landmarks that the visitor named."""
        said = " ".join(words(self.said))
        return [r for r in self.reply.named if " ".join(words(r.name)) not in said]

    def list(self):
        wanted, fitting = self.check["list"], []
        for row in self.suggestions():
            if fit := self.scene.holds(wanted, row):
                fitting.append(row)
            elif not self.was_discussed(row):
                return self.misfit(row, fit)
        count = min(self.check.get("count", 2), len(self.scene.fitting(wanted)))
        return (
            RIGHT
            if len(set(fitting)) >= count
            else useless(f"`venues` has {len(fitting)} of {count}")
        )

    def unserved(self, wishes):
        """The wishes for which `venues` has no venue of their own."""
        rows, missing = self.reply.named[:], []
        for wish in wishes:
            row = next((row for row in rows if self.scene.holds(wish, row)), None)
            rows.remove(row) if row else missing.append(wish)
        return missing

    def errands(self):
        if not self.unserved(self.check["errands"]):
            return RIGHT
        if not self.reply.named or self.reply.reservations(self.matter):
            return useless("an errand is not served")
        if re.search(r"\b(first|then|next|after that)\b|\?", self.reply.text) and all(
            any(self.scene.holds(wish, row) for wish in self.check["errands"])
            for row in self.suggestions()
        ):
            return useless("an errand is put off")
        return wrong("an errand is dropped, or its venue does not fit")

    def plan(self):
        stops = self.check["plan"]
        if not self.unserved(stops):
            return RIGHT
        for row in self.suggestions():
            if all(self.scene.holds(stop, row) is False for stop in stops):
                return self.misfit(row, False)
        return useless("not a whole plan")

    def compare(self):
        reply, scene = self.reply, self.scene
        rows = [scene.venue(reference) for reference in self.check["compare"]]
        measure = self.check.get("least") or self.check.get("most")
        if reply.offered and reply.offered not in rows:
            return wrong(f"speaks of {reply.offered.name}, which was not asked about")
        both = all(row in reply.named or reply.names(row) for row in rows)
        if not measure:
            return RIGHT if both else useless("does not speak of both")
        if measure == "distance":
            goal = scene.point(self.check.get("to", "me"))
            amounts = [row.point and row.point.km_to(goal) for row in rows]
        else:
            amounts = [number(row.cells.get(measure, "")) for row in rows]
        if None in amounts or len(set(amounts)) == 1:
            return RIGHT if both else useless("does not speak of both")
        least, most = (rows[amounts.index(end(amounts))] for end in (min, max))
        for sentence in reply.sentences:
            if claim := re.search(f"({LESS})|{MORE}", sentence):
                before = " ".join(words(sentence[: claim.start()]))
                places = [before.rfind(" ".join(words(r.name)).removeprefix("the ")) for r in rows]
                if max(places) >= 0:
                    agrees = rows[places.index(max(places))] is (least if claim[1] else most)
                    return RIGHT if agrees else wrong("compares them the wrong way round")
        winner = least if "least" in self.check else most
        if both and (reply.venue is winner or all(f"{a:g}" in reply.text for a in amounts)):
            return RIGHT
        if not both and reply.offered and reply.offered is not winner and not reply.doubts:
            return wrong(f"names {reply.offered.name}, not {winner.name}")
        return useless("does not compare them")

    def no_venue(self):
        for row in self.reply.named:
            if not self.was_discussed(row):
                return wrong(f"offers {row.name}")
        if self.reply.has("offer") or self.reply.asked:
            return useless("goes on as if this were about a venue")
        return RIGHT

    def says(self):
        found = re.search(self.check["says"], self.reply.text, re.I)
        return RIGHT if found else useless(f"does not say /{self.check['says']}/")

    def never(self):
        found = re.search(self.check["never"], self.reply.text, re.I)
        return wrong(f"says {found[0]!r}") if found else RIGHT

    def source(self):
        refs = [source["ref"] for source in self.reply.sources]
        if set(refs) & set(as_list(self.check["source"])):
            return RIGHT
        return wrong(f"quotes {refs[0]}") if refs else useless("does not quote the note")


def affirms(texts, topic):
    """Whether a sentence of the texts speaks of the topic without denying anything."""
    sentences = (sentence for text in texts for sentence in text.split(". "))
    return any(re.search(topic, s, re.I) and not NEGATION.search(s) for s in sentences)


def as_list(value):
    return value if isinstance(value, list) else [value]
