"""Sets a server's towns up, and plays visits against it."""

import os
import subprocess
import sys
from dataclasses import dataclass

from benchmarks.visits.batches import OFFICE_ROUTES
from benchmarks.visits.checks import SEARCHES, Grader, Verdict, as_list, kind_of, useless
from benchmarks.visits.predicates import columns_of
from benchmarks.visits.replies import Reply
from benchmarks.visits.towns import SOURCES

NO_PREFERENCE = "I don't mind"
MOST_QUESTIONS = 2
WISHES = ("offer", "none", "list", "errands", "plan")
# A question about any name in a set is needless once a check has wished for any other.
SAME_MATTER = [
    {"food", "cuisine", "cocina"},
    {"area", "near", "within", "barrio", "distrito", "addressregion", "location", "city"},
    {"pricerange", "price", "price.single", "price.double", "price.family", "entrance fee"},
    {"type", "amenity", "categoria", "tags", "category"},
    {"stars", "award"},
    {"vegan", "diet:vegan"},
    {"vegetarian", "diet:vegetarian"},
]


@dataclass
class PlayedTurn:
    kind: str
    verdict: Verdict
    lines: list  # the visitor's words and the guide's, by turns


@dataclass
class PlayedVisit:
    id: str
    town: str
    turns: list


def import_towns(http, data, names):
    """Import those of the towns that the server lacks, by the documented command."""
    token = http.headers["Authorization"].removeprefix("Bearer ")
    settings = {"CICERONE_URL": str(http.base_url), "CICERONE_ADMIN_TOKEN": token}
    for name in names:
        if http.get(f"/v1/towns/{name}").is_success:
            continue
        source = SOURCES[name]
        command = [sys.executable, "-m", "cicerone", "import", "--town", name]
        command += [data / "venues" / file for file in source.files]
        command += ["--type", source.type] if source.type else []
        command += ["--timezone", source.timezone] if source.timezone else []
        done = subprocess.run(command, env=os.environ | settings, capture_output=True, text=True)
        if done.returncode:
            raise SystemExit(done.stderr)


def post_office(http, town, office):
    """Post a town's notes, closures and events. Gives the parts that the server took."""
    taken = {}
    for part, items in office.items():
        response = http.post(f"/v1/towns/{town}/{OFFICE_ROUTES[part]}", json=items)
        if response.is_success:
            taken[part] = items
        else:
            print(f"The server refused {town}'s {part}: {response.text[:200]}")
    return taken


def is_needless(slots, check):
    """Whether a question about these slots asks for what the visitor has already said."""
    wishes = [wish for key in WISHES for wish in as_list(check.get(key, []))]
    said = [
        {column.lower() for column in columns_of(wish, negated=False)}
        for wish in wishes
        if isinstance(wish, dict)
    ]
    return bool(said) and any(
        all(matter & columns for columns in said)
        for slot in slots
        for matter in [{slot}, *(each for each in SAME_MATTER if slot in each)]
    )


class RefusedError(Exception):
    """The server did not take a turn."""


class Visitor:
    """Plays one visit."""

    def __init__(self, http, visit, town):
        self.http, self.visit, self.scene = http, visit, visit.scene(town)
        self.dialogue = {"town": visit.town}

    def play(self):
        return PlayedVisit(self.visit.id, self.visit.town, [*map(self.take, self.visit.turns)])

    def say(self, text, lines):
        body = self.dialogue | {"text": text}
        body |= {"at": self.visit.at} if self.visit.at else {}
        body |= {"position": self.scene.position._asdict()} if self.scene.position else {}
        response = self.http.post("/v1/turns", json=body)
        if not response.is_success:
            raise RefusedError(f"{response.status_code} {response.text[:160]}")
        answer = response.json()
        self.dialogue = {"dialogue_id": answer["dialogue_id"]}
        lines += [text, answer["text"]]
        return Reply.read(answer, self.scene.town)

    def take(self, turn):
        check, lines, verdict = turn.check, [], None
        reply = self.say(turn.text, lines)
        for _ in range(MOST_QUESTIONS if set(check) & {*WISHES, *SEARCHES} else 0):
            if not reply.asked or ("none" in check and reply.finds_nothing):
                break
            if is_needless(reply.asked, check):
                verdict = useless(f"asks for {', '.join(sorted(reply.asked))}, which was said")
                break
            question, reply = reply, self.say(NO_PREFERENCE, lines)
            reply.text = f"{question.text} {reply.text}"  # it may have admitted a wish there
        verdict = verdict or Grader(check, turn.text, reply, self.scene).verdict()
        own = [reply.offered] if reply.offered else []
        self.scene.named.append(own + [row for row in reply.named if row not in own])
        self.scene.listed.append(reply.named)
        return PlayedTurn(kind_of(check), verdict, lines)
