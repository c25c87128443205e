"""Real servers in processes of their own, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx

from cicerone import Client

ROOT = Path(__file__).parent.parent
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

    def start(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        flags = ["--port", str(self.port), *([] if self.worker else ["--no-worker"])]
        with (self.folder / "server.log").open("a") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-m", "cicerone", "serve", *flags],
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        while self.process.poll() is None:
            try:
                self.visitor.get("/healthz").raise_for_status()
                return self
            except httpx.HTTPError:
                time.sleep(0.02)
        raise RuntimeError(self.log())

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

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
