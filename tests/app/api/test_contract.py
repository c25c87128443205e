"""Every route: who may call it, and whether it keeps to the OpenAPI spec."""

import pkgutil
import re
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from importlib import import_module
from importlib.util import find_spec

import app.api
from benchmarks.rig.postgres import Postgres
from benchmarks.rig.servers import TOKEN, Server
from tests.helpers import refusal

OPEN = {
    "GET /healthz",
    "POST /v1/turns",
    "GET /v1/dialogues/{dialogue_id}",
    "POST /v1/dialogues/{dialogue_id}/feedback",
    "GET /v1/towns",
    "GET /v1/towns/{town}/venues",
    "POST /v1/turns/audio",
    "GET /v1/dialogues/{dialogue_id}/turns/{turn}/audio",
    "POST /v1/towns/{town}/cards",
    "WS /v1/voice",
    "GET /v1/speech",
    "POST /v1/speech",
    "GET /webhooks/rest/",
    "POST /webhooks/rest/webhook",
    "GET /v1/towns/{town}/webhooks/rest/",
    "POST /v1/towns/{town}/webhooks/rest/webhook",
    "GET /v1/towns/{town}/appearance",
    "GET /v1/towns/{town}/whats-on",
    "GET /widget.js",
    "GET /embed",
    "GET /",
    "GET /console",
    "GET /docs",
    "GET /static/swagger/{name}",
    "GET /static/{path}",
}
CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_schema_conformance",
)


def routes(server):
    """Those of the spec, and those that the routers keep out of it."""
    spec = server.visitor.get("/openapi.json").json()["paths"]
    found = {f"{method.upper()} {path}" for path in spec for method in spec[path]}
    for module in pkgutil.iter_modules(app.api.__path__, "app.api."):
        if router := getattr(import_module(module.name), "router", None):
            found |= {
                f"{m} {route.path_format}"
                for route in router.routes
                for m in getattr(route, "methods", ["WS"])
            }
    return found


def test_every_route_is_on_the_open_list_or_refuses_a_missing_token(server):
    found = routes(server)
    assert found > OPEN
    for route in sorted(found - OPEN):
        method, path = re.sub(r"{.*?}", "1", route).split()
        for authorization in (None, "Bearer wrong", f"Bearer {TOKEN[:-1]}", f"Basic {TOKEN}"):
            headers = {"Authorization": authorization} if authorization else {}
            response = server.visitor.request(method, path, headers=headers, json={})
            assert response.status_code == 401, route
            assert "token" in refusal(response, 401)


def test_an_upload_without_the_token_is_refused_before_it_is_read(server):
    headers = {"Content-Length": 100 * 2**20, "Content-Type": "multipart/form-data; boundary=x"}
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=20)) as connection:
        connection.request("POST", "/v1/towns/demo/import", b"--x\r\n", headers)
        assert connection.getresponse().status == 401


def test_schemathesis_finds_no_fault_and_no_reply_off_the_schema(request, tmp_path):
    # PostgreSQL refuses more values than SQLite does.
    url = request.getfixturevalue("postgres").new_database() if Postgres.installed() else None
    with Server(tmp_path, database_url=url, recogniser="tiny.en") as server:
        dialogue_id = server.client.say("a cheap bar").dialogue_id
        # Left to chance, nearly every request would name no town, and stop at a 404.
        known = {"path.town": "demo", "path.dialogue_id": dialogue_id, "path.policy": "eager@1"}
        settings = "".join(f'"{name}" = "{value}"\n' for name, value in known.items())
        (tmp_path / "schemathesis.toml").write_text(f"[parameters]\n{settings}")
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/openapi.json"]
        command += ["--header", f"Authorization: Bearer {TOKEN}", "--checks", ",".join(CHECKS)]
        command += ["--phases", "examples,fuzzing", "--max-examples", "8", "--seed", "1"]
        command += ["--suppress-health-check", "all", "--generation-database", "none"]
        command += ["--request-timeout", "600"]  # the first use of speech fetches its models
        command += ["--exclude-name", "PUT /v1/towns/{town}/feed"]  # it would fetch made-up hosts
        if not find_spec("faster_whisper"):  # they say so, with a 503
            command += ["--exclude-path-regex", "audio|speech"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, result.stdout + result.stderr
