"""Real servers in processes of their own, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from cicerone import Client
from cicerone.runtime.engines import create_engine
from cicerone.runtime.settings import Settings

ROOT = Path(__file__).parents[2]
TOKEN = "test-token"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Server:
    """`with Server(folder) as server`. Keyword arguments are settings: `default_town="x"`."""

    def __init__(self, folder, worker=False, **settings):
        self.folder, self.worker, self.port = Path(folder), worker, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        settings = {
            "admin_token": TOKEN,
            "url": self.url,
            "nominatim_url": self.url,  # no test may reach the real services
            "overpass_url": self.url,
            "feed_hosts": "127.0.0.1",
            "data_dir": self.folder / "data",
        } | settings
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("CICERONE_")}
        self.environment |= {
            f"CICERONE_{k.upper()}": str(v) for k, v in settings.items() if v is not None
        }
        self.environment |= {"PYTHONPATH": str(ROOT)}
        self.client = Client(self.url, TOKEN)
        self.visitor = httpx.Client(base_url=self.url, timeout=60)
        self.operator = httpx.Client(
            base_url=self.url, timeout=60, headers={"Authorization": f"Bearer {TOKEN}"}
        )

    def launch(self):
        self.process = self.spawn(
            "serve", "--port", self.port, *([] if self.worker else ["--no-worker"])
        )
        return self

    def await_health(self):
        deadline = time.monotonic() + 120
        while self.process.poll() is None and time.monotonic() < deadline:
            try:
                self.visitor.get("/healthz").raise_for_status()
                return self
            except httpx.HTTPError:
                time.sleep(0.02)
        self.kill()
        raise RuntimeError(self.log())

    def start(self):
        return self.launch().await_health()

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def spawn(self, *arguments):
        """Start `cicerone ...` with this server's settings, writing to its log."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with (self.folder / "server.log").open("a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "cicerone", *map(str, arguments)],
                env=self.environment,
                stdout=log,
                stderr=log,
            )

    def engine(self, jobs=False):
        """A connection of one's own to this server's database, or to that of its jobs."""
        url, folder = map(self.environment.get, ("CICERONE_DATABASE_URL", "CICERONE_DATA_DIR"))
        settings = Settings(database_url=url, data_dir=folder)
        return create_engine(settings.jobs_database if jobs else settings.database)

    def log(self):
        return (self.folder / "server.log").read_text()

    def command(self, *arguments, stdin=None):
        """Run `cicerone ...` against this server."""
        return subprocess.run(
            [sys.executable, "-m", "cicerone", *map(str, arguments)],
            env=self.environment,
            input=stdin,
            capture_output=True,
            text=True,
        )

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
