"""The topology of docker-compose.yml, as processes: its proxy, commands and settings."""

import json
import os
import shutil
import subprocess
from contextlib import ExitStack, suppress

import httpx
import pytest
import yaml

from app.settings import ServerSettings
from app.speech.settings import SpeechSettings
from benchmarks.rig.servers import ROOT, TOKEN, Server, free_port
from cicerone import Client, TrainJob
from tests.helpers import eventually, refusal
from tests.programs import missing
from tourist_db.meaning.encoder import EncoderSettings

SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]


def test_compose_accepts_the_file_only_with_secrets(tmp_path):
    command = ["docker-compose"] if shutil.which("docker-compose") else ["docker", "compose"]
    if "Docker Compose version" not in subprocess.getoutput(" ".join([*command, "version"])):
        pytest.skip("Docker Compose 2 is not installed")
    command += ["-f", ROOT / "docker-compose.yml", "--env-file", os.devnull, "config"]
    path = {"PATH": os.environ["PATH"], "HOME": os.environ.get("HOME", str(tmp_path))}
    assert subprocess.run(command, env=path).returncode
    secrets = {"CICERONE_ADMIN_TOKEN": "a", "POSTGRES_PASSWORD": "b"}
    config = json.loads(subprocess.check_output([*command, "--format", "json"], env=path | secrets))
    assert [name for name, service in config["services"].items() if "ports" in service] == ["proxy"]


def test_compose_passes_every_setting_on():
    fields = ServerSettings.model_fields | SpeechSettings.model_fields
    settings = {f"CICERONE_{name.upper()}" for name in fields | EncoderSettings.model_fields}
    passed = SERVICES["server-1"]["environment"].keys()
    assert settings - passed == {"CICERONE_URL", "CICERONE_DATA_DIR"}
    assert "CICERONE_WORKER_TIMEOUT" in SERVICES["worker"]["environment"]


def start_proxy(folder, servers, port):
    nginx = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or missing("nginx")
    config = (ROOT / "deploy/nginx.conf").read_text().replace("/tmp/", f"{folder}/")
    for name, server in servers.items():
        config = config.replace(f"{name}:8000", f"127.0.0.1:{server.port}")
    (folder / "nginx.conf").write_text(config.replace("listen 8080", f"listen 127.0.0.1:{port}"))
    return subprocess.Popen(
        [nginx, "-c", folder / "nginx.conf", "-e", "stderr", "-g", "daemon off;"]
    )


def test_two_servers_and_a_worker_behind_the_proxy(postgres, tmp_path):
    port, database = free_port(), postgres.new_database()
    url = f"http://127.0.0.1:{port}"
    proxies = SERVICES["server-1"]["environment"]["CICERONE_TRUSTED_PROXIES"]
    servers = {
        name: Server(tmp_path / name, database_url=database, trusted_proxies=proxies, rate_limit=20)
        for name in SERVICES
        if name.startswith("server")
    }

    def healthy():
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/healthz").is_success

    with ExitStack() as stack:
        proxy = start_proxy(tmp_path, servers, port)
        stack.callback(proxy.wait)
        stack.callback(proxy.terminate)
        worker = Server(tmp_path, database_url=database, url=url).spawn(
            *SERVICES["worker"]["command"]
        )
        stack.callback(worker.wait)
        stack.callback(worker.terminate)
        for server in servers.values():
            stack.callback(server.launch().stop)
        first, second = (server.await_health() for server in servers.values())
        eventually(healthy)

        client, visitor = Client(url, TOKEN), stack.enter_context(httpx.Client(base_url=url))
        trained = client.jobs.run(TrainJob(dialogues=40, evaluation_dialogues=10)).policy
        for server in (first, second):
            assert 'kind="simulated"} 0.0' not in server.operator.get("/metrics").text
        client.policies.activate("demo", trained)
        reply = eventually(lambda: (new := client.say("a bar")).policy == trained and new)

        first.kill()
        for _ in range(4):
            reply = client.say("another one", reply)
        assert reply.turn == 5
        forged = [{"X-Forwarded-For": f"192.0.2.{n}"} for n in range(21)]
        assert [visitor.get("/v1/towns", headers=h).status_code for h in forged][-2:] == [200, 429]
        second.kill()
        refusal(visitor.post("/v1/turns", json={}), 503)
