"""Clients that send too much, too little or too slowly, against the real protocol."""

import select
import socket
import threading
import time
from contextlib import ExitStack, suppress

import httpx
import pytest
import uvicorn
from starlette.responses import Response

from app.api import connections
from app.api.connections import BoundedConnection
from tests.helpers import eventually, refusal

GET = b"GET / HTTP/1.1\r\nHost: x\r\n"
POST = b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 9000000\r\n\r\n"


async def drain(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    await Response(bytes(30 * 2**20 if scope["path"] == "/large" else 2))(scope, receive, send)


@pytest.fixture(scope="module")
def bare():
    """A server with no routes, in this process, so that its patience can be cut."""
    config = uvicorn.Config(drain, http=BoundedConnection, lifespan="off", log_config=None)
    running = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        running.address = listener.getsockname()
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        yield running
        running.should_exit = True
        thread.join()


@pytest.fixture
def impatient(bare, monkeypatch):
    monkeypatch.setattr(connections, "PATIENCE_SECONDS", 0.1)
    return bare


def read_to_the_end(client):
    reply = b""
    with suppress(ConnectionError):
        while more := client.recv(2**16):
            reply += more
    return reply


@pytest.mark.parametrize("sent", [b"", GET, POST + b"half", GET + b"\r\n"])
def test_a_silent_client_is_closed(impatient, sent):
    with socket.create_connection(impatient.address, timeout=20) as client:
        client.sendall(sent)
        assert (b"too-slow" in read_to_the_end(client)) == (sent in (GET, POST + b"half"))


@pytest.mark.parametrize("start", [GET + b"X: ", POST])
def test_a_trickle_does_not_keep_a_connection(impatient, start):
    with socket.create_connection(impatient.address) as client, pytest.raises(ConnectionError):
        client.sendall(start)
        for _ in range(1_000):
            client.sendall(b"x")
            time.sleep(0.02)


def test_a_client_that_does_not_read_is_closed(impatient):
    with socket.create_connection(impatient.address, timeout=20) as client:
        client.sendall(GET.replace(b" / ", b" /large ") + b"\r\n")
        assert client.recv(12) == b"HTTP/1.1 200"
        eventually(
            lambda: not BoundedConnection._awaited and not impatient.server_state.connections
        )
        assert len(read_to_the_end(client)) < 30 * 2**20


@pytest.mark.parametrize(
    ("start", "more"),
    [
        (GET + b"X: ", b"x"),
        (GET, b"a: b\r\n"),
        (b"GET /", b"x"),
        (b"", GET.replace(b" / ", b" /large ") + b"\r\n"),
        (b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n", b"a: b\r\n"),
    ],
)
def test_an_endless_head_or_pipeline_is_cut_off(bare, start, more):
    with socket.create_connection(bare.address, 20) as client, pytest.raises(ConnectionError):
        client.sendall(start + more * (32 * 2**20 // len(more)))


def test_a_crowd_of_silent_clients_makes_room_for_a_visitor(bare, monkeypatch, caplog):
    monkeypatch.setattr(BoundedConnection, "most_connections", 5)
    monkeypatch.setattr(BoundedConnection, "_next_warning", 0)
    with ExitStack() as stack:
        crowd = [stack.enter_context(socket.create_connection(bare.address, 20)) for _ in range(9)]
        assert httpx.get("http://{}:{}/".format(*bare.address)).is_success
        assert crowd[0].recv(1) == b""
    assert caplog.text.count("too many connections") == 1


def test_large_headers_get_a_problem(server):
    assert "32 KiB" in refusal(server.visitor.get("/", headers={"Cookie": "x" * 33_000}), 431)
    assert server.visitor.get("/", headers={"Cookie": "x" * 30_000}).is_success


def test_unfinished_uploads_share_bounded_room_and_small_ones_pass(server):
    head = POST.replace(b" / ", b" /v1/turns/audio ").replace(b"9000000", b"12000000")
    with ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        crowd = [stack.enter_context(socket.create_connection(address, 20)) for _ in range(7)]
        for client in crowd:
            client.sendall(head + bytes(11_000_000))
        assert select.select(crowd, [], [], 20)[0][0].recv(12) == b"HTTP/1.1 503"
        assert server.visitor.post("/v1/turns", json={"text": "a bar"}).is_success
