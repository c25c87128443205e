"""A typed and a spoken turn with an installed Cicerone, and a look at what came with it."""

import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

from websockets.sync.client import connect

from cicerone import Client

shipped = {file.name for file in files("cicerone")}
assert {"CREDITS.md", "Apache-2.0.txt", "GPL-3.0.txt", "english.LICENSE"} <= shipped

command = [Path(sys.executable).with_name("cicerone"), "serve", "--port", "0", "--no-worker"]
with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
    try:
        client = Client(server.stdout.readline().split()[-1], token="", retry_for=30)
        client.connection.send("GET", "/static/visitor/main.js")
        typed = client.say("a cheap Italian restaurant in the centre")
        assert "Italian" in typed.text, typed.text
        spoken = client.dialogues.say_aloud(client.dialogues.audio(typed))
        assert "restaurant" in spoken.asr[0].text.lower(), spoken.asr
        with connect(f"{client.connection.url.replace('http', 'ws')}/v1/voice") as socket:
            socket.send('{"action": "hold"}')
            socket.send(bytes(16_000))
            socket.send('{"action": "end"}')
            assert any(isinstance(frame, bytes) for frame in socket), "The socket gave no sound."
    finally:
        server.terminate()
print("The installed package took a typed and a spoken turn.")
