"""Each limit of docs/limits.md that the server's own routes enforce."""

import json

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from app.api import rate_limit
from app.api.rate_limit import DEFAULT_PER_MINUTE, RateLimit, is_direct
from benchmarks.rig.excesses import EXCESSES
from benchmarks.rig.servers import TOKEN, Server
from cicerone import Turn
from cicerone.acts import Act, ScoredActs
from cicerone.wire.dialogues import MAX_TURNS_PER_DIALOGUE
from tests.helpers import refusal


@pytest.mark.parametrize("excess", EXCESSES, ids=lambda excess: excess.name)
def test_past_a_limit_the_refusal_names_it(server, excess):
    assert excess.cause in refusal(excess.send(server, excess.body()), excess.status)


def test_a_body_of_unstated_length_is_cut_off(server):
    chunks = (b" " * 2**16 for _ in range(5))
    assert "0.25 MiB" in refusal(server.visitor.post("/v1/turns", content=chunks), 413)


@pytest.mark.parametrize(
    "turn",
    [
        {"text": "a cheap bar. " * 153 + "x" * 11},
        {"asr": [{"text": f"bar {n}", "confidence": 0.01} for n in range(100)]},
        {"slu": [{"acts": [{"act": "hello"}] * 32, "confidence": 1.0001}]},
    ],
)
def test_at_a_limit_a_turn_is_answered(server, turn):
    assert server.visitor.post("/v1/turns", json=turn).json()["turn"] == 1


def test_a_dialogue_ends_at_its_limit_of_turns(site, sql):
    dialogue_id = site.client.say().dialogue_id
    [(stored,)] = sql("SELECT state FROM dialogues WHERE id = :id", id=dialogue_id)
    turns = MAX_TURNS_PER_DIALOGUE - 1
    late = {"state": json.dumps(json.loads(stored) | {"turn": turns}), "turns": turns}
    sql(
        "UPDATE dialogues SET state = :state, turns = :turns WHERE id = :id", id=dialogue_id, **late
    )
    turn = {"dialogue_id": dialogue_id, "text": "a bar"}
    assert site.visitor.post("/v1/turns", json=turn).json()["turn"] == MAX_TURNS_PER_DIALOGUE
    assert "Start a new one" in refusal(site.visitor.post("/v1/turns", json=turn), 422)


def statuses(server, count, **headers):
    return [server.visitor.get("/v1/towns", headers=headers).status_code for _ in range(count)]


def test_each_visitor_behind_a_proxy_has_a_rate_limit_which_the_token_lifts(tmp_path):
    with Server(tmp_path, rate_limit=3, allowed_origins="https://a.example/") as server:
        first = {"X-Forwarded-For": "192.0.2.1"}
        assert statuses(server, 4, **first) == [200, 200, 200, 429]
        assert statuses(server, 1, **{"X-Forwarded-For": "192.0.2.2"}) == [200]
        assert statuses(server, 1, **{"X-Forwarded-For": "192.0.2.9, 192.0.2.1"}) == [429]
        assert statuses(server, 1, Authorization="Bearer wrong", **first) == [429]
        assert statuses(server, 5, Authorization=f"Bearer {TOKEN}", **first) == [200] * 5
        with pytest.raises(InvalidStatus, match="429"):
            connect(f"ws://127.0.0.1:{server.port}/v1/voice", additional_headers=first, proxy=None)
        assert server.visitor.get("/healthz", headers=first).is_success
        preflight = {
            "Origin": "https://a.example",
            "Access-Control-Request-Method": "POST",
            "Access-Control-Request-Headers": "authorization, cache-control, x-requested-with",
        }
        assert server.visitor.options("/webhooks/rest/webhook", headers=preflight).is_success
        refused = server.visitor.post("/v1/turns", headers=first | {"Origin": "https://a.example"})
        assert "over 3 requests" in refusal(refused, 429)
        assert 0 < int(refused.headers["retry-after"]) <= 60
        assert refused.headers["access-control-allow-origin"] == "https://a.example"


def test_only_a_trusted_proxy_may_name_the_visitor(tmp_path):
    with Server(tmp_path, rate_limit=2, trusted_proxies="192.0.2.0/24") as server:
        claims = [{"X-Forwarded-For": f"198.51.100.{n}"} for n in range(3)]
        assert [statuses(server, 1, **claim)[0] for claim in claims] == [200, 200, 429]


@pytest.mark.parametrize(
    ("setting", "addresses", "limited"),
    [
        (None, ["192.0.2.1", "::ffff:192.0.2.1"], True),
        (None, ["2001:db8::1", "2001:db8::2"], True),
        (None, ["2001:db8:0:1::1", "2001:db8:0:2::1"], False),
        (None, ["127.0.0.1", "::1"], False),
        (DEFAULT_PER_MINUTE, ["127.0.0.1", "::1"], True),
        (0, ["192.0.2.1", "192.0.2.1"], False),
    ],
)
def test_who_shares_a_rate_limit(monkeypatch, setting, addresses, limited):
    limit = RateLimit(setting)
    assert not any(limit.seconds_to_wait(addresses[0], True) for _ in range(DEFAULT_PER_MINUTE))
    assert bool(limit.seconds_to_wait(addresses[1], True)) == limited
    later = rate_limit.time.monotonic() + 61
    monkeypatch.setattr(rate_limit.time, "monotonic", lambda: later)
    assert not limit.seconds_to_wait(addresses[1], True)


@pytest.mark.parametrize(
    ("version", "headers", "limited"),
    [
        ("1.1", {b"host": b"localhost:8000"}, False),
        ("1.0", {b"host": b"127.0.0.1:8000"}, True),
        ("1.1", {b"host": b"guide.example"}, True),
        ("1.1", {b"host": b"127.0.0.1:8080"}, True),
        ("1.1", {b"host": b"127.0.0.1:8000", b"x-real-ip": b"192.0.2.1"}, True),
    ],
)
def test_a_local_proxy_that_names_no_visitor_is_limited(version, headers, limited):
    direct = is_direct({"http_version": version, "server": ("127.0.0.1", 8000), "headers": headers})
    limit = RateLimit(None)
    waits = [limit.seconds_to_wait("127.0.0.1", direct) for _ in range(DEFAULT_PER_MINUTE + 1)]
    assert bool(waits[-1]) == limited


def test_a_search_has_few_terms(server):
    response = server.visitor.get("/v1/towns/demo/venues", params={"open": ["monday"] * 101})
    assert "at most 100" in refusal(response, 422)


def test_a_huge_dialogue_is_read_back_in_pages(server):
    dialogue_id = server.client.say().dialogue_id
    large = [ScoredActs([Act("hello", "s" * 200, "v" * 200)] * 32)]
    server.client.turns([Turn(dialogue_id=dialogue_id, slu=large)] * 80)
    assert len(server.visitor.get(f"/v1/dialogues/{dialogue_id}").content) < 1.1 * 2**20
    assert [turn.turn for turn in server.client.dialogues.get(dialogue_id).turns] == [*range(1, 82)]
    server.client.dialogues.delete(dialogue_id)
