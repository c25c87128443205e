"""What each release has written still opens."""

import pytest

from benchmarks.rig.servers import Server
from cicerone import Turn
from tests.app.storage.make_fixtures import FIXTURES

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
