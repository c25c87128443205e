"""What each release has written still opens."""

import json
import shutil

import pytest

from benchmarks.rig.servers import Server
from cicerone import Turn
from tests.app.storage.make_fixtures import FIXTURES, OPENINGS

GOAL = {"type": "restaurant", "pricerange": "cheap", "food": "italian", "area": "north"}


@pytest.mark.parametrize("release", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)
def test_its_database_and_policy_file_open(release, tmp_path):
    server = Server(tmp_path, idle_hours=1e6)
    server.command("restore", release / "backup.zip").check_returncode()
    with server:
        client = server.client
        [logged], [job] = client.dialogues.log(), client.jobs.all()
        assert (logged.success, logged.turns[-1].text) == (True, "in the north")
        assert (job.status, job.policy) == ("succeeded", "fixture@1")
        assert client.say().policy == "fixture@1"

        reply = client.turn(Turn(dialogue_id=logged.id, text="the address?", include=("belief",)))
        assert (reply.turn, reply.belief.goal) == (3, GOAL)

        uploaded = client.policies.upload((release / "policy.json").read_bytes())
        assert uploaded.checksum == client.policies.get("fixture@1").checksum
        assert client.turn(Turn(text="a bar", policy=uploaded.policy)).acts


@pytest.mark.parametrize("release", sorted(FIXTURES.iterdir()), ids=lambda folder: folder.name)
def test_its_data_folder_opens_and_the_dialogues_under_way_go_on(release, tmp_path):
    shutil.unpack_archive(release / "data-folder.zip", tmp_path / "data")
    before = json.loads((release / "replies.json").read_text())
    with Server(tmp_path, idle_hours=1e6) as server:

        def post(name, **turn):
            turn |= {"dialogue_id": before[name]["dialogue_id"], "include": ["belief"]}
            return server.visitor.post("/v1/turns", json=turn).raise_for_status().json()

        upgraded = server.client.dialogues.statistics("ely", 36_500)
        assert (upgraded.endings["venue"], upgraded.turns) == (5, 1)
        assert post("offered", turn=1, text=OPENINGS["offered"]) == before["offered"]
        after = {name: post(name, text="what is the phone number?") for name in before}
        for name, reply in after.items():
            assert (reply["turn"], reply["policy"]) == (2, "eager@1")
            assert before[name]["venue"]["phone"] in reply["text"]
        assert after["ruled out"]["belief"]["hypotheses"][0]["excluded"] == {"food": ["thai"]}
        assert after["either"]["belief"]["goal"]["food"] == "indian|thai"
        with server.engine().connect() as connection:
            assert connection.exec_driver_sql("SELECT count(located) FROM dialogues").scalar() == 1

        message = {"sender": "kiosk", "message": "what is the phone number?"}
        [answer] = server.visitor.post("/webhooks/rest/webhook?town=ely", json=message).json()
        assert "01353 444" in answer["text"]
        assert server.client.say("Thai food in the quay", town="ely").venue["name"] == "The Fen"
        assert [job.status for job in server.client.jobs.all()] == ["queued"]
        assert server.client.dialogues.statistics("ely", 36_500).dialogues == 6
