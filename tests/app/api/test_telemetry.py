"""Metrics and the process log."""

import json

from prometheus_client.parser import text_string_to_metric_families

from benchmarks.rig.servers import TOKEN
from tests.helpers import eventually, refusal


def sample(server, name, **labels):
    families = text_string_to_metric_families(server.operator.get("/metrics").text)
    samples = [found for family in families for found in family.samples]
    return sum(s.value for s in samples if s.name == name and s.labels.items() >= labels.items())


def lines_of(server, request_id):
    def written():
        lines = [json.loads(line) for line in server.log().splitlines() if request_id in line]
        return lines if any(line["message"] == "request" for line in lines) else None

    return eventually(written)


def test_metrics_count_turns_and_requests_by_route(site):
    turns = ("cicerone_turns_total", {"kind": "stored"})
    misses = (
        "cicerone_request_duration_seconds_count",
        {"route": "/v1/dialogues/{dialogue_id}", "status": "404"},
    )
    before = [sample(site, name, **labels) for name, labels in (turns, misses)]
    site.client.say("cheap", site.client.say("a bar"))
    site.visitor.get("/v1/dialogues/lost")
    after = [sample(site, name, **labels) for name, labels in (turns, misses)]
    assert after == [before[0] + 2, before[1] + 1]


def test_a_request_is_logged_under_its_id(server):
    made = server.visitor.get("/v1/towns", headers={"X-Request-Id": '"} x'}).headers["x-request-id"]
    assert '"' not in made
    given = server.visitor.post("/v1/turns", json={}, headers={"X-Request-Id": "from-a-proxy"})
    assert given.headers["x-request-id"] == "from-a-proxy"
    [line] = lines_of(server, "from-a-proxy")
    assert (line["method"], line["route"], line["status"]) == ("POST", "/v1/turns", 200)


def test_the_log_holds_no_words_ids_or_tokens_even_after_a_fault(site, sql):
    reply = site.client.say("a bar for Zebedee")
    site.operator.get(f"/v1/dialogues/{reply.dialogue_id}?q=Zebedee")
    site.visitor.post("/v1/turns", json={"Zebedee": 1}, headers={"Authorization": "Bearer Zebedee"})
    site.visitor.get("/Zebedee")
    sql("UPDATE dialogues SET state = 'Zebedee' WHERE id = :id", id=reply.dialogue_id)
    broken = {"dialogue_id": reply.dialogue_id, "text": "Zebedee"}
    failed = site.visitor.post("/v1/turns", json=broken)
    refusal(failed, 500)
    fault, _ = lines_of(site, f'"{failed.headers["x-request-id"]}"')
    assert fault["error"] == "DecodeError" and "read_states" in str(fault["stack"])
    assert not [secret for secret in ("Zebedee", reply.dialogue_id, TOKEN) if secret in site.log()]
    assert site.client.say("a bar").turn == 1
