"""The page in the system's Firefox. Playwright drives only its own build, so this speaks BiDi."""

import json
import shutil
import subprocess

from websockets.sync.client import connect

from tests.programs import missing

VISIT = """(async () => {
    const found = async (selector) => {
        while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 20));
        return document.querySelector(selector);
    };
    (await found("#words")).value = "Tell me about the Willow Pattern";
    (await found("#say")).requestSubmit();
    const seen = [(await found(".venue h3")).textContent, (await found(".map")).ariaLabel];
    return JSON.stringify([...seen, (await found("#problem")).textContent]);
})()"""


def test_a_typed_turn_gives_a_card_and_a_map(server, tmp_path):
    path = shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox")
    command = [path, "--headless", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as firefox:
        try:
            address = next(line for line in firefox.stderr if "BiDi listening" in line).split()[-1]
            with connect(f"{address}/session", proxy=None, open_timeout=60) as socket:

                def call(method, **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    return json.loads(socket.recv(60))["result"]

                call("session.new", capabilities={})
                tab = call("browsingContext.getTree")["contexts"][0]["context"]
                call("browsingContext.navigate", context=tab, url=server.url, wait="complete")
                ran = call(
                    "script.evaluate", expression=VISIT, target={"context": tab}, awaitPromise=True
                )
        finally:
            firefox.terminate()
    assert json.loads(ran["result"]["value"]) == ["Willow Pattern", "Map of Willow Pattern", ""]
