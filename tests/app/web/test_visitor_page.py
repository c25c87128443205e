import re
from contextlib import closing

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.web.conftest import watched_page

WISH = "I am looking for an Italian restaurant in the north."


def tell(page, words):
    replies = page.locator("#transcript .guide")
    expect(replies.first).to_be_visible()
    before = replies.count()
    page.get_by_label("Your message").fill(words)
    page.keyboard.press("Enter")
    expect(replies).to_have_count(before + 1)


def test_a_typed_dialogue_with_a_card_a_reload_and_feedback(page, server):
    page.goto("/")
    tell(page, "Tell me about the Willow Pattern")
    card = page.get_by_role("article")
    expect(card.get_by_role("heading")).to_have_text("Willow Pattern")
    expect(card.get_by_role("link", name="Call")).to_have_attribute("href", "tel:01632960305")
    expect(card.get_by_role("link", name="Map")).to_have_attribute("href", re.compile("mlat=54.49"))
    expect(page.locator("#belief")).to_contain_text("Name: willow pattern")

    page.get_by_role("button", name="What's the phone number?").click()
    expect(page.locator("#transcript .guide").last).to_contain_text("01632 960305")
    page.get_by_role("button", name="Yes, it did").click()
    expect(page.locator("#feedback")).to_contain_text("Thank you")
    before = page.get_by_role("log").inner_text()

    page.reload()
    expect(page.get_by_role("log")).to_have_text(before, use_inner_text=True)
    expect(page.get_by_role("button", name="Yes, it did", pressed=True)).to_be_visible()
    page.get_by_role("button", name="Earlier turn").click()
    expect(page.locator("#belief")).to_contain_text("“Tell me about the Willow Pattern”")
    tell(page, "and the address?")
    (logged,) = server.client.dialogues.log(limit=1)
    assert (len(logged.turns), logged.success) == (3, True)


def test_a_lost_reply_is_asked_for_again_and_a_lost_dialogue_starts_anew(page, server):
    def lose_the_reply(route):
        route.fetch()
        route.abort()

    page.goto("/")
    tell(page, "a hotel")
    page.route("**/v1/turns", lose_the_reply, times=1)
    tell(page, "cheap")
    (logged,) = server.client.dialogues.log(limit=1)
    assert [turn.text for turn in logged.turns] == ["a hotel", "cheap"]

    server.client.dialogues.delete(logged.id)
    page.get_by_label("Your message").fill("in the north")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("this is a new one")
    expect(page.get_by_label("Your message")).to_have_value("in the north")


def test_on_a_phone_everything_fits_and_every_control_has_a_name(page):
    page.set_viewport_size({"width": 320, "height": 640})
    page.goto("/")
    tell(page, "Willow Pattern " + "w" * 100)
    page.get_by_role("button", name="What I'm thinking").click()
    expect(page.locator("#belief")).to_be_visible()
    for part in ("html", "#scroller", "#belief-body"):
        assert page.locator(part).evaluate("part => part.scrollWidth <= part.clientWidth")
    for role in ("button", "link", "textbox", "combobox"):
        named = page.get_by_role(role, name=re.compile(r"\w"))
        assert named.count() == page.get_by_role(role).count() > 0


@pytest.fixture(scope="module")
def microphone(launch, say, recordings, tmp_path_factory):
    """A browser whose microphone says one sentence whenever it is opened."""
    file = tmp_path_factory.mktemp("microphone") / "wish.wav"
    file.write_bytes(recordings.encode(np.pad(say(WISH), (8_000, 48_000))))
    fakes = ["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]
    with closing(launch(*fakes, f"--use-file-for-fake-audio-capture={file}%noloop")) as browser:
        yield browser


@pytest.mark.parametrize("way", ["held", "keyboard", "hands-free"])
def test_a_spoken_turn_is_heard_answered_aloud_and_interrupted(microphone, speaking, way):
    speaking.visitor.post("/v1/speech").raise_for_status()
    with watched_page(microphone, speaking) as page:
        page.goto("/")
        talk = page.get_by_role("button", name="Talk")
        if way == "held":
            talk.click(delay=4_500)
        elif way == "keyboard":
            talk.press("Space")
        else:
            page.get_by_role("button", name="Hands-free").click()
        with page.expect_response("**/turns/2/audio") as spoken:
            expect(page.locator(".visitor").first).to_contain_text("Italian", ignore_case=True)
        assert spoken.value.headers["content-type"] == "audio/wav"
        expect(page.locator("#belief")).to_contain_text("Food: italian")
        stop = page.get_by_role("button", name="Stop speaking")
        stop.click()
        expect(stop).to_be_hidden()
        expect(page.get_by_role("status")).to_have_text("Listening…" if way == "hands-free" else "")
        expect(page.get_by_role("alert")).to_be_empty()


def test_the_api_docs_run_their_own_example(page):
    page.goto("/docs")
    page.locator(".opblock-summary-path[data-path='/v1/turns']").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"food": "italian"')
