"""Learners through the real endpoint, and what a job does with the result."""

import json

import pytest

from app.dialogue.belief.weights import load_weights
from benchmarks.rig.servers import Server
from cicerone import CiceroneError, EvaluateJob, TrainJob, Turn
from cicerone.corpus import read_corpus
from cicerone.registry import LEARNERS
from cicerone.wire.simulation import ChannelSettings, UserSettings, Visitors
from simulator.jobs.running import Run

# Patient visitors succeed in the end even with random play.
HARD = {"visitors": "demanding", "error_rate": 0.3}


@pytest.fixture(scope="module")
def own_server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("training"), worker=True) as server:
        yield server


@pytest.fixture(scope="module")
def at_random(server):
    return server.client.jobs.run(EvaluateJob(policy="random", dialogues=300, **HARD)).metrics


@pytest.mark.parametrize("algorithm", LEARNERS.own)
def test_every_learner_beats_acting_at_random(server, algorithm, at_random):
    job = TrainJob(algorithm=algorithm, dialogues=750, evaluation_dialogues=300, **HARD)
    done = server.client.jobs.run(job)
    assert done.metrics.success > at_random.success_interval[1]
    assert done.metrics.reward > at_random.reward_interval[1] + 3
    stored = server.client.policies.get(done.policy).provenance
    assert (stored.seed, stored.metrics, stored.curve) == (0, done.metrics, done.progress.curve)
    assert stored.simulator["channel"]["error_rate"] == 0.3
    assert stored.learner["first_round"] == 250


@pytest.mark.parametrize("algorithm", ["lsfq", "lspi", "sparse-lsfq", "sparse-lspi"])
def test_the_papers_learners_beat_its_hand_coded_policy(server, algorithm):
    job = TrainJob(
        algorithm=algorithm,
        space="form",
        dialogues=500,
        error_rate=0.3,
        evaluation_dialogues=1,
        name="form",
    )
    policy = server.client.jobs.run(job).policy
    test = EvaluateJob(policy=policy, against="fill-and-close", dialogues=300, error_rate=0.3)
    assert server.client.jobs.run(test).comparison.reward_gain_interval[0] > 0


@pytest.mark.parametrize("visitors", ["standard", "pydial", "dstc2", "hurried"])
def test_the_shipped_policy_serves_every_kind_of_visitor(server, visitors):
    test = EvaluateJob(policy="default", against="random", visitors=visitors, dialogues=250)
    job = server.client.jobs.run(test)
    low, high = job.metrics.success_interval
    assert 0.88 < low < job.metrics.success <= high + 1e-9
    assert job.comparison.reward_gain_interval[0] > 2


def test_a_policy_is_promoted_only_if_it_beats_the_serving_one(own_server):
    client = own_server.client
    weak = client.jobs.run(
        TrainJob(algorithm="grid-mc", dialogues=2, promote=True, evaluation_dialogues=300)
    )
    assert weak.promoted is False
    assert client.say().policy == weak.comparison.against == "default@1"

    client.policies.activate("demo", weak.policy)
    strong = client.jobs.run(TrainJob(dialogues=750, promote=True, evaluation_dialogues=300))
    assert strong.promoted
    assert strong.comparison.metrics == weak.metrics  # the same visitors
    assert client.say().policy == strong.policy


def test_learning_from_visitors_who_said_whether_they_were_helped(own_server):
    client = own_server.client
    job = TrainJob(source="log", error_rate=0.3, evaluation_dialogues=400)
    with pytest.raises(CiceroneError, match=r"with feedback, and .* has 0"):
        client.jobs.run(job)

    crowd = Run(client).crowd(job, job.space)
    visitors = [crowd.visitor(seed) for seed in range(500)]
    ids, talking = {}, list(enumerate(visitors))
    while talking:
        turns = [visitor.next_turn() for _, visitor in talking]
        for turn, (number, _) in zip(turns, talking, strict=True):
            turn.dialogue_id, turn.policy, turn.seed = ids.get(number), "random", number
        for (number, visitor), reply in zip(talking, client.turns(turns), strict=True):
            ids[number] = reply.dialogue_id
            visitor.user.hear(reply.acts)
        talking = [(number, visitor) for number, visitor in talking if not visitor.user.finished]
    for number, visitor in enumerate(visitors):
        client.dialogues.feedback(ids[number], visitor.user.outcome()[0])
    logged = sum(v.user.outcome()[1] - v.user.turns for v in visitors) / len(visitors)
    assert client.jobs.run(job).metrics.reward > logged + 3

    fitted = own_server.folder / "from-log.json"
    assert own_server.command("fit-visitors", fitted).returncode == 0
    assert Visitors.model_validate_json(fitted.read_text()).channel.lengths[0] > 0.2


def test_fitting_recovers_the_settings_of_a_simulated_corpus(server, tmp_path):
    user = UserSettings(thanks=0.9, mumbles=0.08, short_dontcare=0.3, requests=(0, 0.3, 0.7))
    channel = ChannelSettings(
        error_rate=0.3, truth_lower=0.3, right_confidence=0.9, wrong_confidence=0.5
    )
    truth, corpus, fitted = (
        tmp_path / name for name in ("truth.json", "corpus.jsonl", "fitted.json")
    )
    truth.write_text(Visitors(user=user, channel=channel).model_dump_json())
    simulated = server.command("simulate", corpus, "--visitors", truth, "--exploration", 0.6)
    assert simulated.returncode == 0, simulated.stderr
    assert server.command("fit-visitors", fitted, "--corpus", corpus).returncode == 0

    found = json.loads(fitted.read_text())
    for setting in ("thanks", "mumbles", "short_dontcare"):
        assert found["user"][setting] == pytest.approx(getattr(user, setting), abs=0.08)
    for setting in ("error_rate", "truth_lower", "right_confidence", "wrong_confidence"):
        assert found["channel"][setting] == pytest.approx(getattr(channel, setting), abs=0.04)
    assert "File exists" in server.command("fit-visitors", fitted, "--corpus", corpus).stderr


def test_scoring_and_fitting_the_tracker_on_a_corpus(server, tmp_path):
    clean, noisy = tmp_path / "clean.jsonl", tmp_path / "noisy.jsonl"
    server.command("simulate", tmp_path / "packed.jsonl.gz", "--dialogues", 3)
    assert len(read_corpus(tmp_path / "packed.jsonl.gz")) == 3
    server.command("simulate", clean, "--dialogues", 60, "--error-rate", 0)
    server.command("simulate", noisy, "--dialogues", 20, "--error-rate", 0.6)
    accuracy = [float(server.command("score", path).stdout.split()[-3]) for path in (clean, noisy)]
    assert accuracy[0] > 0.85 > accuracy[1] > 0.1
    server.command("fit-tracker", clean, "--sweeps", 1, "--output", tmp_path / "weights.json")
    weights = load_weights(tmp_path / "weights.json")
    assert weights.lower_rank < load_weights().lower_rank  # here the top is always right

    clean.write_text(clean.read_text()[:-40])
    assert "line 60" in server.command("score", clean).stderr
    noisy.write_text(noisy.read_text().replace('"inform"', '"Inform"'))
    assert "no user act 'Inform'" in server.command("score", noisy).stderr


def test_a_simulated_turn_is_the_same_whatever_else_is_in_the_request(server):
    def turn(seed):
        return Turn(
            text="a cheap hotel", simulated=True, exploration=0.5, seed=seed, include=("features",)
        )

    together = server.client.turns([turn(seed) for seed in range(70)])
    assert together[::9] == [server.client.turn(turn(seed)) for seed in range(0, 70, 9)]
    assert len({reply.decision.action for reply in together}) > 1
