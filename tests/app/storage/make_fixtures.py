"""`python -m tests.app.storage.make_fixtures`: a backup, a policy file and a data folder.

Run it once for each release, and keep the earlier ones: later releases must go on opening them.
"""

import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from benchmarks.rig.servers import Server
from cicerone import EvaluateJob, TrainJob

FIXTURES = Path(__file__).parent / "fixtures"
VENUES = b"""name,type,food,area,phone,latitude,longitude
The Eel,restaurant,thai,north,01353 111,52.401,0.262
The Reed,restaurant,indian,north,01353 222,52.402,0.263
The Fen,restaurant,thai,south,01353 333,52.390,0.260
The Punt,bar,,south,01353 444,52.391,0.261
"""
OPENINGS = {
    "offered": "a Thai restaurant in the north",
    "ruled out": "a restaurant in the north, but not Thai",
    "either": "Thai or Indian food in the north",
    "located": "the nearest bar to me",
}


def write_backup(release):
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


def write_data_folder(release):
    """As a killed server leaves it, with dialogues under way and a job in the queue."""
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder).start()
        server.operator.post("/v1/towns/ely/import", files={"files": ("ely.csv", VENUES)})
        server.operator.post("/v1/towns/ely/synonyms", json={"area": {"south": ["the quay"]}})
        server.client.policies.activate("ely", "eager")
        under_way = {}
        for name, text in OPENINGS.items():
            turn = {"town": "ely", "text": text, "position": {"latitude": 52.4, "longitude": 0.26}}
            under_way[name] = server.visitor.post("/v1/turns", json=turn).json()
        message = {"sender": "kiosk", "message": "a bar"}
        server.visitor.post("/webhooks/rest/webhook?town=ely", json=message)
        server.client.jobs.start(EvaluateJob(dialogues=5))
        server.kill()
        shutil.make_archive(release / "data-folder", "zip", Path(folder) / "data")
    (release / "replies.json").write_text(json.dumps(under_way, indent=1) + "\n")


def main():
    release = FIXTURES / version("cicerone")
    release.mkdir(exist_ok=True)
    write_backup(release)
    write_data_folder(release)


if __name__ == "__main__":
    main()
