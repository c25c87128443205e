"""Fitting the simulated user and the error channel to recorded dialogues, by counting.

Every estimate is pulled towards the standard visitor by a few imaginary observations, so a small
corpus, or one that never shows some behaviour, still gives usable settings.
"""

import statistics
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from cicerone.acts import DONTCARE, THIS, USER_ACTS, Act
from cicerone.wire.dialogues import CorpusDialogue
from cicerone.wire.simulation import (
    MAX_FURTHER_MISTAKE,
    ChannelSettings,
    Mistake,
    UserSettings,
    Visitors,
)
from simulator.corpora.statistics import Recognition, heard, meant, recognitions
from simulator.visitors.sounds import soundalikes
from tourist_db.ontology import CONTACT_DETAILS

PRIOR_OBSERVATIONS = 5
MAX_LENGTH = 10
MANY_VALUES = 12


class _Tally:
    """Observations by the name of a setting: yes or no for a chance, an index for weights."""

    def __init__(self) -> None:
        self.seen: dict[str, Counter[int]] = defaultdict(Counter)

    def note(self, setting: str, outcome: int) -> None:
        self.seen[setting][outcome] += 1

    def estimates(self, prior: UserSettings | ChannelSettings) -> dict[str, Any]:
        estimates: dict[str, Any] = {}
        for setting, counts in self.seen.items():
            usual = getattr(prior, setting)
            weights = dict(enumerate(usual if isinstance(usual, tuple) else (1 - usual, usual)))
            total = counts.total() + PRIOR_OBSERVATIONS
            shares = tuple(
                round((counts[i] + PRIOR_OBSERVATIONS * weights.get(i, 0)) / total, 4)
                for i in range(max(len(weights), max(counts) + 1))
            )
            estimates[setting] = shares if isinstance(usual, tuple) else shares[1]
        return estimates


def fit(corpus: Sequence[CorpusDialogue]) -> Visitors:
    return Visitors(user=fit_user(corpus), channel=fit_channel(corpus))


def fit_user(corpus: Sequence[CorpusDialogue]) -> UserSettings:
    tally = _Tally()
    repeats = sorted(_Reader(tally).read(dialogue) for dialogue in corpus)
    # Patience is hardly ever seen to run out, so all that a corpus gives is a lower bound.
    usual = UserSettings().patience
    endured = repeats[int(0.95 * len(repeats))] + 1, repeats[int(0.99 * len(repeats))] + 1
    return UserSettings(
        **tally.estimates(UserSettings()),
        new_constraint=0,  # `constraints` counts the final goals, so it holds these already
        patience=(max(usual[0], endured[0]), max(usual[1], endured[1])),
    )


class _Reader:
    """Follows one dialogue, and notes each choice that the simulated user would have had."""

    def __init__(self, tally: _Tally) -> None:
        self.note = tally.note
        self.goal: dict[str, str] = {}
        self.requests: set[str] = set()
        self.events: set[str] = set()

    def read(self, dialogue: CorpusDialogue) -> int:
        """Gives the number of times that the system repeated itself."""
        last: list[Act] = []
        repeats = 0
        for number, turn in enumerate(dialogue.turns):
            acts, system = meant(turn), turn.system.acts
            repeats += bool(system) and system == last
            last = system
            self.note("mumbles", not acts)
            bare = acts[0].act if len(acts) == 1 else None
            if number == 0:
                self.note("hello", Act("hello") in acts and bare is None)
            if system == [Act("welcomemsg")]:
                self.note("greets_back", bare == "hello")
            if any(act.act == "offer" for act in system) and number + 1 < len(dialogue.turns):
                self.note("acknowledges", bare in ("thankyou", "ack"))
            if acts:
                self._turn(acts, system)
        wanted = [s for s, value in self.goal.items() if value != DONTCARE and s != "type"]
        if wanted:
            self.note("constraints", min(len(wanted), MAX_LENGTH) - 1)
            self.note("by_name", "name" in wanted)
            for setting in ("unsatisfiable", "alternative", "change_of_mind"):
                self.note(setting, setting in self.events)
            self.note("requests", min(len(self.requests), MAX_LENGTH - 1))
        for slot in self.requests:
            self.note("contact_requests", slot in CONTACT_DETAILS)
        return repeats

    def _turn(self, acts: list[Act], system: list[Act]) -> None:
        kinds, prompts = {act.act for act in acts}, {act.act for act in system}
        asked = next((a.slot for a in system if a.act in ("request", "expl-conf", "select")), None)
        stated = {
            (asked if act.slot == THIS else act.slot) or THIS: act.value
            for act in acts
            if act.act == "inform" and act.value and act.slot != "type"
        }
        stated.pop(THIS, None)
        requested = {a.slot for a in acts if a.act == "request" and a.slot and a.slot != "name"}
        changed = [slot for slot, value in stated.items() if self.goal.get(slot, value) != value]

        if "bye" in kinds:
            self.note("thanks", "thankyou" in kinds)
        if "request" in prompts and asked in stated:
            self.note("answer_only", len(stated) + len(requested) == 1)
            if stated[asked] == DONTCARE:
                self.note("short_dontcare", any(act.slot == THIS for act in acts))
        elif (stated and not self.goal) or (requested and not self.requests):
            self.note("initiative", min(len(stated) + len(requested), MAX_LENGTH) - 1)
        if stated and "offer" not in self.events | prompts:
            self.note("asks_early", bool(requested))
        if "expl-conf" in prompts and "affirm" in kinds:
            self.note("affirm_with_value", asked in stated)
        if "canthelp" in prompts and changed:
            self.events.add("unsatisfiable")
            self.note("relax_to_dontcare", stated[changed[0]] == DONTCARE)
        if "offer" in prompts:
            self._after_offer(kinds, stated, changed)
        self._corrections(kinds, stated, system)
        self.goal |= stated
        self.requests |= requested

    def _after_offer(self, kinds: set[str], stated: dict[str, str], changed: list[str]) -> None:
        self.events.add("offer")
        if changed:
            self.events.add("change_of_mind")
        elif "reqalts" in kinds:
            self.events.add("alternative")
            self.note("alternative_with_constraint", bool(stated))
        elif stated or "confirm" in kinds:
            self.note("checks", "confirm" in kinds)

    def _corrections(self, kinds: set[str], stated: dict[str, str], system: list[Act]) -> None:
        for act in system:
            wanted = self.goal.get(act.slot or "", DONTCARE)
            if act.act in ("expl-conf", "impl-conf", "inform") and wanted not in (
                DONTCARE,
                act.value,
            ):
                if act.slot in stated:
                    self.note("corrections", 2 if "deny" in kinds else int("negate" in kinds))
                elif "negate" in kinds:
                    self.note("corrections", 3)


def fit_channel(corpus: Sequence[CorpusDialogue]) -> ChannelSettings:
    """Without labels no mistake can be seen, so the confidences are taken at their word."""
    tally, usual = _Tally(), ChannelSettings()
    lists = [heard(turn) for dialogue in corpus for turn in dialogue.turns]
    for n_best in lists:
        tally.note("lengths", min(len(n_best), MAX_LENGTH) - 1)
    tops = [min(n_best[0].confidence, 1.0) for n_best in lists]
    settings: dict[str, Any] = {}
    if left := sum(1 - top for top, n_best in zip(tops, lists, strict=True) if len(n_best) > 1):
        lower = sum(entry.confidence for n_best in lists for entry in n_best[1:])
        settings["listed_share"] = round(min(lower / left, 1.0), 3)

    listened = recognitions(corpus)
    if listened:
        tops, wrongness = (
            [min(t.confidence, 1) for t in listened],
            [float(t.wrong) for t in listened],
        )
    else:
        wrongness = [1 - top for top in tops]
    settings["error_rate"] = round(statistics.fmean(wrongness), 3)
    for case, weights in (("wrong", wrongness), ("right", [1 - w for w in wrongness])):
        if any(weights):
            mean = statistics.fmean(tops, weights)
            variance = statistics.fmean([(top - mean) ** 2 for top in tops], weights)
            settings[f"{case}_confidence"] = max(round(mean, 3), 0.001)
            settings[f"{case}_spread"] = round(variance**0.5, 3)

    if wrong := [turn for turn in listened if turn.wrong]:
        for turn in wrong:
            tally.note("truth_lower", turn.truth_lower)
            if turn.top:
                tally.note("further_mistake", max(len(turn.lost), len(turn.gained)) > 1)
        _note_mishearings(tally, corpus)
        strays = Counter(
            act.act
            for turn in wrong
            for act in turn.gained
            if act.act in USER_ACTS and _mistake(turn) in ("act", "insert")
        )
        settings["mistakes"] = dict(Counter(map(_mistake, wrong)).most_common())
        settings["stray_acts"] = dict(sorted(strays.items())) or usual.stray_acts
    settings |= tally.estimates(usual)
    settings["further_mistake"] = min(settings.get("further_mistake", 0), MAX_FURTHER_MISTAKE)
    return ChannelSettings(**settings)


def _note_mishearings(tally: _Tally, corpus: Sequence[CorpusDialogue]) -> None:
    """Whether an act is misheard as it was before, and whether as something that sounds like it."""
    values: dict[str | None, set[str]] = defaultdict(set)
    for turn in recognitions(corpus):
        for act in turn.truth | turn.top:
            values[act.slot].update([act.value] if act.value else [])
    for dialogue in corpus:
        earlier: dict[Act, Act] = {}
        for turn in recognitions([dialogue]):
            if turn.wrong and (known := turn.truth & earlier.keys()):
                tally.note("persistence", any(earlier[act] in turn.gained for act in known))
            if len(turn.lost) == len(turn.gained) == 1:
                (said,), (misheard,) = turn.lost, turn.gained
                earlier[said], rivals = misheard, sorted(values[said.slot])
                # In a slot of few values, every one is among the nearest.
                if said.slot == misheard.slot and said.value and len(rivals) > MANY_VALUES:
                    tally.note("by_sound", misheard.value in soundalikes(said.value, rivals))


def _mistake(turn: Recognition) -> Mistake:
    lost, gained = turn.lost, turn.gained
    if not turn.top:
        return "silence"
    if not gained:
        return "drop"
    if not lost:
        return "insert"
    if {(act.act, act.slot) for act in lost} & {(act.act, act.slot) for act in gained}:
        return "value"
    return "slot" if {act.act for act in lost} & {act.act for act in gained} else "act"
