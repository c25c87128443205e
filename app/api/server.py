"""Running the server, with a worker process beside it."""

import os
import signal
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import uvicorn

from app.api.application import create_app
from app.api.connections import MAX_FRAME_BYTES, PATIENCE_SECONDS, BoundedConnection, BoundedSocket
from app.api.services import Services
from app.settings import ServerSettings
from cicerone.errors import Unavailable
from cicerone.runtime.logs import log_as_json
from cicerone.runtime.process import settle_heap

WORKER_RESTART_SECONDS = 2
DRAIN_SECONDS = 20
SPARE_FILES = 256
"""For the database, uploads and child processes, however many connections are open."""
THREAD_SWITCH_SECONDS = 0.0005
"""A turn needs the interpreter's lock a dozen times, and by default waits 5 ms for each while
another thread works. Beside `POST /v1/track`, this was measured to halve a visitor's wait."""


def serve(host: str, port: int, with_worker: bool) -> None:
    settings = ServerSettings.read()
    log_as_json(settings.log_level)
    os.umask(0o077)  # visitors' words stay private even in a data folder that is not
    listener = _listen(host, port)
    _allow_open_files()
    services = Services(settings)
    config = uvicorn.Config(
        create_app(services),
        log_config=None,
        log_level="warning",
        access_log=False,
        server_header=False,
        http=BoundedConnection,
        ws=BoundedSocket,
        ws_max_size=MAX_FRAME_BYTES,
        ws_per_message_deflate=False,
        forwarded_allow_ips=settings.trusted_proxies,
        timeout_keep_alive=int(PATIENCE_SECONDS),
        timeout_graceful_shutdown=DRAIN_SECONDS,
    )
    port = listener.getsockname()[1]
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"
    token = "CICERONE_ADMIN_TOKEN" if settings.admin_token else settings.token_file
    days = settings.keep_log_days
    kept = f"{days:g} days" if days else "as long as you leave CICERONE_KEEP_LOG_DAYS unset"
    print(
        f"Cicerone is at {url}\n  Console: {url}/console\n  API docs: {url}/docs\n"
        f"  Operator's token: {token}\n  Visitors' dialogues are kept for {kept}.",
        flush=True,
    )
    settle_heap()
    sys.setswitchinterval(THREAD_SWITCH_SECONDS)
    # Uvicorn drains on a signal and then raises it again; this lets the blocks below unwind.
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: sys.exit(0))
    with settings.signposted(port), _worker(url, services) if with_worker else nullcontext():
        uvicorn.Server(config).run([listener])


def _allow_open_files() -> None:
    """Most systems start a process with 1,024 or 256, and let it ask for more."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = BoundedConnection.most_connections + SPARE_FILES
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < allowed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        BoundedConnection.most_connections = max(allowed - SPARE_FILES, allowed // 2)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError) as error:
        raise Unavailable(f"Can't listen on {host}:{port}: {error}. Try another --port.") from error


@contextmanager
def _worker(url: str, services: Services) -> Iterator[None]:
    """Keep one worker running. It stops when its standard input closes, however the server ends."""
    environment = os.environ | {
        "CICERONE_URL": url,
        "CICERONE_ADMIN_TOKEN": services.token,
        "CICERONE_DATA_DIR": str(services.settings.data_dir),
    }
    command = [sys.executable, "-P", "-m", "simulator", "--until-input-closes"]
    read_end, write_end = os.pipe()
    stopping = threading.Event()

    def supervise() -> None:
        while not stopping.is_set():
            subprocess.run(command, stdin=read_end, env=environment, start_new_session=True)
            stopping.wait(WORKER_RESTART_SECONDS)

    supervisor = threading.Thread(target=supervise, daemon=True)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        os.close(write_end)
        supervisor.join(timeout=10)
