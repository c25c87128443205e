"""`python -m tests.app.storage.make_fixtures`: a database and a policy file of this release.

Run it once for each release, and keep the earlier ones: later releases must go on opening them.
"""

import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks.rig.servers import Server
from cicerone import TrainJob

FIXTURES = Path(__file__).parent / "fixtures"


def main():
    release = FIXTURES / version("cicerone")
    release.mkdir(exist_ok=True)
    (release / "backup.zip").unlink(missing_ok=True)
    with tempfile.TemporaryDirectory() as folder, Server(folder, worker=True) as server:
        client = server.client
        job = TrainJob(
            name="fixture", dialogues=500, evaluation_dialogues=100, settings={"width": 8}
        )
        policy = client.jobs.run(job).policy
        (release / "policy.json").write_bytes(client.policies.export(policy))
        client.policies.activate("demo", policy)
        reply = client.say("in the north", client.say("a cheap Italian restaurant"))
        client.dialogues.feedback(reply.dialogue_id, True)
        with server.engine().begin() as connection:
            connection.exec_driver_sql("DELETE FROM policy_drafts")
        server.command("backup", release / "backup.zip").check_returncode()


if __name__ == "__main__":
    main()
