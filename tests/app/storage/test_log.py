"""The log: what its export holds, and what deleting takes out of it."""

from datetime import UTC, datetime, timedelta

import pytest

from cicerone import Turn
from cicerone.acts import Act, ScoredActs
from cicerone.corpus import read_corpus
from cicerone.errors import UnknownTown

BARS = b"name,type,area\nThe Anchor,bar,north\nThe Bell,bar,south\n"


def make_town(server, name):
    imported = server.operator.post(f"/v1/towns/{name}/import", files={"files": ("a.csv", BARS)})
    imported.raise_for_status()


def test_the_export_has_dates_and_every_reply_however_long(server, tmp_path):
    make_town(server, "wordy")
    client = server.client
    first = client.say("a bar in the north", town="wordy")
    last = client.say("thanks, goodbye", first)
    with server.engine().begin() as connection:
        connection.exec_driver_sql(
            "UPDATE turns SET reply = json_set(reply, '$.text', ?) "
            "WHERE dialogue_id = ? AND number = 1",
            ("It is old. " * 400, first.dialogue_id),
        )
    (tmp_path / "log.jsonl").write_bytes(server.operator.get("/v1/log?town=wordy").content)
    [dialogue] = read_corpus(tmp_path / "log.jsonl")
    assert [dialogue] == client.dialogues.log("wordy")
    assert len(dialogue.turns[1].system.text) == 4_400
    assert (dialogue.last_reply.text, dialogue.last_reply.acts) == (last.text, last.acts)
    times = [dialogue.started_at, *(turn.said_at for turn in dialogue.turns), datetime.now(UTC)]
    assert times == sorted(times) and times[-1] - times[0] < timedelta(minutes=5)
    assert len(client.dialogues.track([dialogue.turns], "wordy")[0]) == 2


def test_a_deleted_dialogues_words_are_in_no_file(server):
    def on_disk():
        files = (server.folder / "data").glob("cicerone.db*")
        return any(b"zanzibar secret" in file.read_bytes() for file in files)

    reply = server.client.say("my zanzibar secret")
    assert on_disk()
    server.client.dialogues.delete(reply.dialogue_id)
    assert not on_disk()


def test_a_new_town_inherits_nothing_from_a_deleted_namesake(site):
    client = site.client
    make_town(site, "phoenix")
    client.policies.activate("phoenix", "eager")
    bar = [ScoredActs([Act("inform", "type", "bar")])]
    old = client.turn(Turn(town="phoenix", slu=bar))
    site.operator.delete("/v1/towns/phoenix").raise_for_status()
    make_town(site, "phoenix")

    assert client.dialogues.log("phoenix") == client.dialogues.review("phoenix").items == []
    with pytest.raises(UnknownTown, match="deleted since"):
        client.say("the address?", old)
    assert client.dialogues.get(old.dialogue_id).town.startswith("phoenix (deleted 2")
    assert client.say(town="phoenix").policy == "default@1"
