"""The policy store and live swaps, on both databases and across two servers."""

import json
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from cicerone import EvaluateJob, Turn
from cicerone.errors import Conflict, Invalid, NotFound
from cicerone.intervals import wilson
from policy_store import file_format
from tests.helpers import eventually, policy_file


@pytest.fixture(autouse=True)
def default_serves(pair):
    for server in pair:
        server.client.policies.activate("demo", "default")


def upload(server, name, seed=0):
    return server.client.policies.upload(policy_file(server, seed), name).policy


def test_versions_count_up_and_export_as_they_came(site):
    assert [upload(site, "kept", seed) for seed in (1, 2, 2)] == ["kept@1", "kept@2", "kept@2"]
    assert site.client.policies.export("kept@1") == policy_file(site, 1)
    assert site.client.policies.get("kept").provenance.seed == 2
    with pytest.raises(Invalid, match="kept for a policy that Cicerone ships"):
        upload(site, "default")


def test_uploads_at_once_each_get_their_own_version(pair):
    with ThreadPoolExecutor(6) as pool:
        versions = list(pool.map(lambda n: upload(pair[n % 2], "raced", n), range(6)))
    assert [pair[0].client.policies.get(v).provenance.seed for v in versions] == list(range(6))


def test_a_swap_reaches_every_server_and_spares_running_dialogues(pair):
    running = pair[0].client.say()
    version = upload(pair[0], "swapped")
    pair[0].client.policies.activate("demo", "swapped")
    assert pair[0].client.say().policy == version
    eventually(lambda: pair[1].client.say().policy == version)
    assert pair[1].client.say("a bar", running).policy == "default@1"


def test_rollback_undoes_one_activation_at_a_time_and_history_keeps_all(site):
    policies = site.client.policies
    for name in ("handcrafted", "eager"):
        policies.activate("demo", name)
    assert [policies.roll_back("demo").policy for _ in "12"] == ["handcrafted@1", "default@1"]
    assert site.client.say().policy == "default@1"
    served = [entry.policy for entry in policies.history("demo")[:4]]
    assert served == ["default@1", "handcrafted@1", "eager@1", "handcrafted@1"]


def test_no_request_fails_while_policies_are_swapped_under_16_clients(pair):
    finished, seen = threading.Event(), set()

    def chat(number):
        while not finished.is_set():
            first = pair[number % 2].client.say("a cheap hotel")
            assert pair[1 - number % 2].client.say("north", first).policy == first.policy
            seen.add(first.policy)

    with ThreadPoolExecutor(16) as pool:
        chats = [pool.submit(chat, number) for number in range(16)]
        try:
            for seed in range(5):
                version = upload(pair[0], "hot", seed)
                pair[seed % 2].client.policies.activate("demo", version)
                eventually(lambda version=version: version in seen)
        finally:
            finished.set()
    assert [chat.exception() for chat in chats] == [None] * 16


def resealed(file, **changes):
    """A file with other content, under the right checksum."""
    envelope = json.loads(file)
    envelope["content"] |= changes
    envelope["checksum"] = file_format._checksum(file_format._Content(**envelope["content"]))
    return json.dumps(envelope).encode()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda file: file[:-40], "not a whole policy file"),
        (lambda file: b"", "not a whole policy file"),
        (lambda file: file.replace(b'"test"', b'"tost"'), "checksum is wrong"),
        (lambda file: file.replace(b'"version":1', b'"version":99', 1), "version 99"),
        (lambda file: resealed(file, features=["height"]), "incompatible"),
        (lambda file: resealed(file, kind="oracle"), "incompatible"),
    ],
)
def test_a_bad_policy_is_refused_with_the_cause(site, damage, cause):
    with pytest.raises(Invalid, match=cause):
        site.client.policies.upload(damage(policy_file(site, 0)), "bad")
    assert "bad" not in {info.name for info in site.client.policies.all()}
    assert site.client.say("a bar").policy == "default@1"


def test_a_policy_damaged_in_the_store_never_takes_over(site, sql):
    upload(site, "rotten")
    damaged = policy_file(site, 0).replace(b'"test"', b'"tost"')
    sql("UPDATE policies SET file = :file WHERE name = 'rotten'", file=damaged)
    with pytest.raises(Invalid, match="corrupt"):
        site.client.policies.activate("demo", "rotten")
    assert site.client.say("a bar").policy == "default@1"


def test_a_split_shares_dialogues_by_weight_and_reports_each_policys_outcomes(site):
    client = site.client
    serving = client.policies.activate("demo", {"handcrafted": 3, "eager": 1})
    assert serving.split == {"handcrafted@1": 0.75, "eager@1": 0.25}
    client.say()  # never gets past the greeting
    replies = client.turns([Turn(text="a cheap Italian restaurant in the north")] * 400)
    counts = Counter(reply.policy for reply in replies)
    assert 55 < counts["eager@1"] < 145
    eager = [reply for reply in replies if reply.policy == "eager@1"]
    for number, reply in enumerate(eager[:10]):
        client.dialogues.feedback(reply.dialogue_id, number < 7)
        client.say("thanks", reply)
    client.policies.roll_back("demo")
    client.say("a bar")

    after, during = client.policies.outcomes("demo", limit=2)
    assert [(found.policy, found.dialogues) for found in after.outcomes] == [("default@1", 1)]
    assert {found.policy: found.dialogues for found in during.outcomes} == counts
    rated, unrated = during.outcomes
    assert (rated.rated, rated.helped, rated.offered) == (10, 0.7, 1)
    assert rated.helped_interval == pytest.approx((0.3968, 0.8922), abs=1e-4)
    assert rated.offered_interval == wilson(1, len(eager))
    assert rated.turns == pytest.approx(1 + 10 / len(eager))
    assert (unrated.rated, unrated.helped, unrated.helped_interval) == (0, None, None)


def test_a_policy_in_use_cannot_be_deleted(site, sql):
    policies, version = site.client.policies, upload(site, "used")

    def refused(cause):
        with pytest.raises(Conflict, match=cause):
            policies.delete(version)

    policies.activate("demo", version)
    site.client.say("a bar")
    refused("serves demo")
    policies.activate("demo", "default")
    refused("can still go on")
    sql("UPDATE dialogues SET updated_at = 0 WHERE policy = :policy", policy=version)
    job = site.client.jobs.start(EvaluateJob(policy="used"))
    refused(job.id)
    site.client.jobs.cancel(job.id)
    policies.delete(version)
    with pytest.raises(Conflict, match="has been deleted"):
        policies.roll_back("demo")


def test_a_deleted_town_does_not_hold_on_to_its_policy(site):
    def import_town():
        venues = ("bars.csv", b"name,type\nThe Anchor,bar\n")
        site.operator.post("/v1/towns/brief/import", files={"files": venues}).raise_for_status()

    import_town()
    site.client.policies.activate("brief", upload(site, "local"))
    site.operator.delete("/v1/towns/brief").raise_for_status()
    site.client.policies.delete("local@1")
    import_town()
    assert site.client.say(town="brief").policy == "default@1"


def test_a_deleted_version_is_gone_and_its_number_is_never_reused(site):
    policies, version = site.client.policies, upload(site, "gone")
    site.client.turn(Turn(policy=version, simulated=True))  # so that the server has it cached
    with pytest.raises(Invalid, match="as in gone@1"):
        policies.delete("gone")
    policies.delete(version)
    for use in (policies.get, policies.export, lambda v: site.client.turn(Turn(policy=v))):
        with pytest.raises(NotFound):
            use(version)
    assert upload(site, "gone") == "gone@2"
    with pytest.raises(Conflict, match="comes with Cicerone"):
        policies.delete("eager@1")
