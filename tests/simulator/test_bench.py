"""What a researcher plugs into: the environments, plug-ins, and the outputs of `evaluate`."""

import csv
import json
import re

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from benchmarks.rig.servers import ROOT, TOKEN, Server
from cicerone import EvaluateJob, TrainJob, Turn
from cicerone.errors import Invalid
from policy_store.outside import network_file
from policy_store.spaces import OPEN
from simulator.jobs.running import Run
from tests.app.dialogue.talk import n_best

ENVIRONMENT = "simulator:Cicerone-v0"


@pytest.fixture(autouse=True)
def found_as_the_client_finds_it(server, monkeypatch):
    monkeypatch.setenv("CICERONE_URL", server.url)
    monkeypatch.setenv("CICERONE_ADMIN_TOKEN", TOKEN)


def test_gymnasium_accepts_the_environment():
    with gymnasium.make(ENVIRONMENT, town="demo", visitors="demanding", error_rate=0.3) as env:
        check_env(env.unwrapped)


def test_an_agent_earns_in_the_vector_environment_what_its_actions_are_worth(server):
    from policy_store import file_format

    policy = file_format.read(server.client.policies.export("handcrafted"))

    def success(choose):
        envs = gymnasium.make_vec(ENVIRONMENT, 40, town="demo", visitors="demanding")
        observations, _ = envs.reset(seed=0)
        outcomes = []
        for _ in range(25):
            scores = np.where(envs.action_masks(), choose(observations), -np.inf)
            observations, rewards, ended, _, info = envs.step(scores.argmax(axis=1))
            assert list(rewards[ended] > 0) == list(info["success"][ended])
            assert not info["replaced"].any()
            outcomes += list(info["success"][ended])
        return np.mean(outcomes)

    noise = np.random.default_rng(0)
    assert success(policy.scores) > success(lambda _: noise.random((40, len(OPEN.actions)))) + 0.2


def test_a_simulated_turn_takes_an_allowed_action_and_refuses_any_other(server):
    def turn(action, simulated=True):
        number, slu = OPEN.actions.index(action), n_best("inform(food=thai)")
        return Turn(slu=slu, policy="random", simulated=simulated, action=number)

    turns = [turn("ask"), turn("offer"), turn("no_match")]
    asked, offered, untrue = server.client.turns(turns)
    assert (asked.acts[0].act, offered.venue["food"]) == ("request", "thai")
    assert "not allowed" in untrue.detail
    with pytest.raises(Invalid, match="Only a simulated turn"):
        server.client.turn(turn("ask", simulated=False))


def test_a_network_from_elsewhere_is_stored_and_served(server):
    hidden = [(np.ones((2, len(OPEN.features))), [0, 0]), (np.ones((2, 2)), [0, 0])]
    output = np.zeros((len(OPEN.actions), 2)), np.equal(OPEN.actions, "shortlist")
    stored = server.client.policies.upload(network_file([*hidden, output], "tanh", "ppo"), "ppo")
    reply = server.client.turn(Turn(slu=n_best("inform(food=italian)"), policy=stored.policy))
    assert [act.slot for act in reply.acts].count("match-list") == 3
    with pytest.raises(Invalid, match="'w3' is not"):
        network_file([*hidden, hidden[1]], "tanh", "ppo")


def test_the_manuals_plug_in_trains_against_its_own_visitors(tmp_path, server):
    page = (ROOT / "docs" / "bench.md").read_text()
    [code] = [b for b in re.findall(r"```python\n(.*?)```", page, re.S) if "(Learner)" in b]
    (tmp_path / "my_lab.py").write_text(code)
    (installed := tmp_path / "my_lab-1.dist-info").mkdir()
    (installed / "METADATA").write_text("Name: my-lab\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(
        "[cicerone.learners]\nlinear-mc = my_lab:LinearMC\n"
        "[cicerone.visitors]\ngrumpy = my_lab:grumpy\n"
    )
    job = TrainJob(algorithm="linear-mc", visitors="grumpy", dialogues=60, evaluation_dialogues=20)
    with pytest.raises(Invalid, match="install that for the server"):
        server.client.jobs.start(job)
    own = Server(tmp_path, worker=True)
    own.environment["PYTHONPATH"] += f":{tmp_path}"
    with own:
        stored = own.client.policies.get(own.client.jobs.run(job).policy)
    assert (stored.kind, stored.provenance.simulator["user"]["patience"]) == ("kernel", [2, 3])


def test_evaluate_gives_means_over_seeds_a_table_and_the_failures(server, tmp_path):
    table, lost = tmp_path / "scores.csv", tmp_path / "lost.jsonl"
    options = ("--policy", "random", "--visitors", "demanding", "--dialogues", 30, "--seed", "0,1")
    done = server.command("evaluate", *options, "--csv", table, "--failures", lost)
    assert done.returncode == 0, done.stderr
    rows = list(csv.DictReader(table.read_text().splitlines()))
    failures = [json.loads(line) for line in lost.read_text().splitlines()]
    for row in rows:
        own = [failure for failure in failures if failure["seed"] == int(row["seed"])]
        assert len(own) == round(30 * (1 - float(row["success"]))) > 0
    assert f"{np.mean([float(row['reward']) for row in rows]):.2f}" in done.stdout.split("seeds")[1]
    assert all(f["cause"] and f["goal"] and f["turns"][-1]["belief"] for f in failures)
    assert "exists" in server.command("evaluate", *options, "--csv", table).stderr


def test_the_open_mask_leaves_choices_to_typed_turns_and_random_play_fails(server):
    from simulator.jobs import sessions

    def play(policy, **job):
        crowd = Run(server.client).crowd(EvaluateJob(town="demo", **job), "open")
        return sessions.simulate(server.client, crowd, policy, range(120), exploration=0.0)

    typed = play("default", form="text", error_rate=0)
    assert np.mean([d.mask.bit_count() > 1 for e in typed for d in e.decisions]) > 0.7
    for policy, error_rate in (("random", 0.3), ("default", 1.0)):
        episodes = play(policy, visitors="demanding", error_rate=error_rate)
        assert np.mean([episode.success for episode in episodes]) < 0.6
