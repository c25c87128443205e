"""This server's copy of the towns and policies, kept in step with the database."""

import threading
from functools import partial
from pathlib import Path

from app.dialogue.belief.weights import load_weights
from app.english.language import english_parser, warm_up
from app.storage.database import Database
from app.understanding.model import load_model
from app.understanding.parser import Parser
from cicerone.acts import canonical
from cicerone.errors import Invalid, UnknownTown
from policy_store import file_format, serving
from policy_store import store as policies
from policy_store.policy import Policy
from policy_store.spaces import FORM_SLOTS
from tourist_db import store as towns
from tourist_db.events import store as events
from tourist_db.notes import store as notes
from tourist_db.notes.listing import name_of
from tourist_db.town import Town

CACHED_POLICIES = 32


class Catalog:
    """What turns read, with no lock: a refresh builds new dicts and swaps them in."""

    def __init__(
        self,
        database: Database,
        default_town: str,
        language_model: Path | None = None,
        tracker_weights: Path | None = None,
    ) -> None:
        self._model = load_model(language_model)
        self._weights = load_weights(tracker_weights)
        self._database = database
        self.default_town = canonical(default_town)
        self._parsers: dict[str, Parser] = {}
        self._splits: dict[str, serving.Split] = {}
        self._default_split: serving.Split = {}
        self._towns_lock, self._serving_lock = threading.Lock(), threading.Lock()
        self._policies: dict[str, Policy] = {}

    def refresh_towns(self) -> None:
        with self._towns_lock:
            current = {}
            for name, revision in self._database.run_quick(towns.revisions).items():
                held = self._parsers.get(name)
                current[name] = (
                    held if held and held.town.revision == revision else self._load(name)
                )
            self._refresh_notes([parser.town for parser in current.values()])
            self._refresh_events([parser.town for parser in current.values()])
            self._parsers = current

    def _refresh_events(self, current: list[Town]) -> None:
        revisions = self._database.run_quick(events.revisions)
        for town in (town for town in current if town.name in revisions):
            programme = (
                self._parsers[town.name].town.programme if town.name in self._parsers else None
            )
            latest = revisions[town.name], town.timezone
            if programme is None or (programme.revision, programme.timezone) != latest:
                read = partial(events.read, town=town.name, timezone=town.timezone)
                programme = self._database.run(read)
            programme.prepare()
            town.programme = programme

    def _refresh_notes(self, current: list[Town]) -> None:
        revisions = self._database.run_quick(notes.revisions)
        for town in current:
            if before := self._parsers.get(town.name):
                town.notes = before.town.notes
            if town.notes.revision != revisions.get(town.name, 0):
                latest = self._database.run(partial(notes.read, town=town.name, held=town.notes))
                latest.read_ahead(partial(name_of, town), town.notes)
                town.notes = latest

    def refresh_serving(self) -> None:
        with self._serving_lock:
            self._splits, self._default_split = self._database.run_quick(
                lambda connection: (serving.splits(connection), serving.default_split(connection))
            )

    def _load(self, town: str) -> Parser:
        held = self._parsers.get(town)
        latest = self._database.run(partial(towns.catch_up, town=held.town)) if held else None
        latest = latest or self._database.run(partial(towns.read, name=town)).build()
        warm_up(latest)
        return english_parser(latest, self._model, self._weights)

    def held_policy(self, reference: str) -> Policy | None:
        """The policy if it is cached. A version or draft never changes, so none is stale."""
        return self._policies.get(reference)

    def policy(self, reference: str) -> Policy:
        if (policy := self.held_policy(reference)) is None:
            policy = file_format.read(self._database.run(lambda db: policies.fetch(db, reference)))
            newest = [*self._policies.items(), (reference, policy)][-CACHED_POLICIES:]
            self._policies = dict(newest)
        return policy

    def towns(self) -> list[Town]:
        return [parser.town for _, parser in sorted(self._parsers.items())]

    def parser(self, town: str | None) -> Parser:
        name = town or self.default_town
        parser = self._parsers.get(name) or self._parsers.get(canonical(name))
        if parser is None:
            known = ", ".join(sorted(self._parsers))
            raise UnknownTown(f"There is no town {name!r}. Import it, or choose one of: {known}.")
        return parser

    def town(self, name: str | None) -> Town:
        return self.parser(name).town

    def resolve(self, reference: str) -> str:
        """Turn a bare name into `name@version`, which will always mean the same policy."""
        if "@" in reference or reference.startswith(policies.DRAFT_PREFIX):
            return reference
        return self._database.run(lambda connection: policies.resolve(connection, reference))

    def draw_policy(self, town: str, chance: float) -> str:
        """The policy for a new dialogue, given a uniform draw."""
        split = self._splits.get(town, self._default_split)
        for reference, share in split.items():
            chance -= share
            if chance < 0:
                return reference
        return next(iter(split))


def check_space(space: str, town: Town) -> None:
    if space == "form" and len(town.ontology.first_questions(FORM_SLOTS)) < FORM_SLOTS:
        raise Invalid(
            f"Form filling needs {FORM_SLOTS} slots to ask about, and {town.name} has fewer. "
            "Choose another town, or a policy of the tourist space."
        )
