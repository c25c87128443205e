"""The page's voice controls, on a touch screen with a browser's rules for starting sound."""

from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.web.conftest import PHONE, watched_page

WISH = "I am looking for an Italian restaurant in the north."


@pytest.fixture(scope="module")
def microphone(launch, say, recordings, tmp_path_factory):
    """A browser whose microphone says one sentence whenever it is opened."""
    file = tmp_path_factory.mktemp("microphone") / "wish.wav"
    file.write_bytes(recordings.encode(np.pad(say(WISH), (4_000, 48_000))))
    flags = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    flags += ["--autoplay-policy=document-user-activation-required"]
    with closing(launch(*flags, f"--use-file-for-fake-audio-capture={file}%noloop")) as browser:
        yield browser


def touch(page, selector):
    """Put a finger on it, and give a function that lifts it. Playwright's own calls would count as
    a user's action, and so hide the very fault."""
    devtools = page.context.new_cdp_session(page)
    script = f"""new Promise(function look(found) {{
        const box = document.querySelector('{selector}')?.getBoundingClientRect();
        if (box?.width && document.querySelector('#transcript .guide')) found(box.toJSON());
        else setTimeout(look, 20, found);
    }})"""
    asked = {"expression": script, "awaitPromise": True, "returnByValue": True}
    box = devtools.send("Runtime.evaluate", asked)["result"]["value"]
    point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [point]})
    return lambda: devtools.send(
        "Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []}
    )


def drop_the_first_reply(page):
    sockets = []

    def relay(socket):
        sockets.append(server := socket.connect_to_server())

        def pass_on(frame):
            if server is sockets[0] and isinstance(frame, str) and '"asr"' in frame:
                socket.close()
            else:
                socket.send(frame)

        server.on_message(pass_on)

    page.route_web_socket("**/v1/voice*", relay)
    return sockets


@pytest.mark.parametrize("way", ["held", "tapped", "hands-free, over a socket that drops"])
def test_the_first_touch_is_heard_answered_aloud_and_interrupted(microphone, speaking, way):
    speaking.visitor.post("/v1/speech").raise_for_status()
    hands_free = way.startswith("hands-free")
    with watched_page(microphone, speaking, **PHONE) as page:
        page.add_init_script("navigator.audioSession = {type: 'auto'}")
        sockets = drop_the_first_reply(page) if hands_free else None
        page.goto("/")
        lift = touch(page, "#hands-free" if hands_free else "#talk")
        if way == "held":
            page.wait_for_timeout(1_000)
            expect(page.locator(".pending")).to_contain_text("north", ignore_case=True)
        lift()
        expect(page.locator("#transcript .guide")).to_have_count(2)
        expect(page.locator(".visitor")).to_contain_text("Italian", ignore_case=True)
        stop = page.get_by_role("button", name="Stop speaking")
        stop.tap()
        expect(stop).to_be_hidden()
        expect(page.get_by_role("status")).to_have_text("Listening…" if hands_free else "")
        expect(page.get_by_role("alert")).to_be_empty()
        session = page.evaluate("navigator.audioSession.type")
        assert session == ("play-and-record" if hands_free else "playback")
        assert len(speaking.client.dialogues.log(limit=1)[0].turns) == 1
        assert not hands_free or len(sockets) == 2


def test_refusing_the_microphone_leaves_reading_aloud_off(browser, speaking):
    with watched_page(browser, speaking, **PHONE) as page:
        page.goto("/")
        touch(page, "#talk")()
        expect(page.get_by_role("alert")).to_contain_text("can't use the microphone")
        expect(page.get_by_role("button", name="Read aloud", pressed=False)).to_be_visible()
