"""How well words are understood, through HTTP, on dialogues that the model was not fitted on.

    python -m benchmarks.language FOLDER

FOLDER is that of the public data, with dialogues/ and venues/ in it.
"""

import argparse
from pathlib import Path

from app.english.words import bare
from app.fitting.language import multiwoz
from benchmarks.harness import Clock, header, row, running
from cicerone import EvaluateJob
from cicerone.corpus import read_corpus, score
from cicerone.wire.dialogues import RecordedTurn, SystemTurn

CORPORA = (("dstc2_dev", "asr"), ("dstc2_dev", "slu"), ("dstc2_dev", "text"), ("woz_dev", "text"))
SIMULATED = (("text", 0.0), ("text", 0.1), ("asr", 0.15), ("asr", 0.3))


def corpora(server, data):
    header("Corpus", "From", "Joint goal", "Requests", "Calibration error", "Server CPU-s")
    for name, source in CORPORA:
        corpus = read_corpus(data / "dialogues" / f"{name}.jsonl.gz")
        recorded = [
            [RecordedTurn(system=t.system, **{source: getattr(t, source)}) for t in dialogue.turns]
            for dialogue in corpus
        ]
        with Clock(server.process.pid) as clock:
            beliefs = server.client.dialogues.track(recorded, "camrestaurants")
        result = score(corpus, beliefs)
        figures = result.joint_goal, result.requests, result.calibration_error
        row(name, source, *(f"{figure:.3f}" for figure in figures), f"{clock.cpu:.1f}")


def plain(value):
    """Labels spell a value as its annotator did: "kings college", "night club"."""
    return "".join(bare(value.replace("mutliple", "multiple"))).removeprefix("the")


def exactly_right(log, goal, lenient):
    """A goal of several types ("a place to stay") is MultiWOZ's domain, and no constraint there.

    Its labels give `type=hotel` to only some of the visitors who say "a hotel", and a type beside
    only some names. `lenient` leaves the type out of account in just those two cases.
    """
    truth = {slot: plain(value) for _, slot, value in multiwoz.constraints(log[1])}
    held = {s: plain(value) for s, value in goal.items() if s != "type" or "|" not in value}
    if lenient and ("name" in truth or (held.get("type"), truth.get("type")) == ("hotel", None)):
        truth.pop("type", None)
        held.pop("type", None)
    return held == truth


def first_turns(server, data):
    _, held_out = multiwoz.read(data / "dialogues" / "multiwoz_val.json.zip")
    recorded = [[RecordedTurn(text=log[0]["text"])] for log in held_out]
    goals = [beliefs[0].goal for beliefs in server.client.dialogues.track(recorded, "cambridge")]
    header(f"{len(held_out)} MultiWOZ first turns", "Exactly right")
    for name, lenient in (("As labelled", False), ("Where the type is labelled by chance", True)):
        right = sum(exactly_right(*pair, lenient) for pair in zip(held_out, goals, strict=True))
        row(name, f"{right / len(goals):.3f}")


def errand_changes(log):
    """The number and the goal of each visitor's turn that changes the slots of one errand."""
    before = set()
    for number, clerk in enumerate(log[1::2]):
        after = multiwoz.constraints(clerk)
        domains = {domain for domain, slot, _ in after - before if slot != "name"}
        before = after
        if len(domains) == 1:
            [domain] = domains
            left_out = ("name",) if domain == "attraction" else ("name", "type")
            goal = {s: plain(v) for d, s, v in after if d == domain and s not in left_out}
            yield number, goal, left_out


def later_turns(server, data, show):
    _, held_out = multiwoz.read(data / "dialogues" / "multiwoz_val.json.zip")
    recorded = [
        [
            RecordedTurn(
                system=SystemTurn(text=log[n - 1]["text"] if n else ""), text=log[n]["text"]
            )
            for n in range(0, len(log), 2)
        ]
        for log in held_out
    ]
    tracked = server.client.dialogues.track(recorded, "cambridge")
    outcomes = {"First": [], "Later": []}
    for log, beliefs in zip(held_out, tracked, strict=True):
        for number, truth, left_out in errand_changes(log):
            held = {
                s: plain(v) for s, v in beliefs[number].goal.items() if "|" not in v or s != "type"
            }
            held = {slot: value for slot, value in held.items() if slot not in left_out}
            outcomes["Later" if number else "First"].append(held == truth)
            if show and held != truth:
                print(
                    *(turn["text"] for turn in log[max(2 * number - 2, 0) : 2 * number + 1]),
                    sep="\n",
                )
                print(f"  wanted {truth}, got {held}\n")
    outcomes["All"] = outcomes["First"] + outcomes["Later"]
    header("MultiWOZ turns that change an errand's slots", "Turns", "Goal right")
    for name, right in outcomes.items():
        row(name, len(right), f"{sum(right) / len(right):.3f}")


def simulated(server):
    header("Simulated visitors in Cambridge", "Word noise", "Success", "Turns")
    for form, noise in SIMULATED:
        request = EvaluateJob(town="cambridge", form=form, error_rate=noise, dialogues=500, seed=1)
        metrics = server.client.jobs.run(request).metrics
        row(form, noise, f"{metrics.success:.3f}", f"{metrics.turns:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--show", action="store_true", help="print MultiWOZ's failures")
    given = parser.parse_args()
    data = given.data
    with running(data, ("camrestaurants", "cambridge")) as server:
        corpora(server, data)
        first_turns(server, data)
        later_turns(server, data, given.show)
        if not given.show:
            simulated(server)


if __name__ == "__main__":
    main()
