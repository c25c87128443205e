"""Signing in, the figures, training and policies."""

import json
from contextlib import ExitStack, suppress
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from benchmarks.rig.servers import TOKEN, Server, free_port
from cicerone import EvaluateJob
from cicerone.errors import Invalid
from tests.app.web.conftest import watched_page
from tests.app.web.console import (
    INNS,
    assert_accessible,
    go_to,
    make_town,
    open_console,
    press,
    save,
)
from tests.deploy.test_compose import start_proxy
from tests.helpers import eventually

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def test_only_the_token_opens_it_and_a_late_reply_is_dropped_after_signing_out(page, server):
    server.client.say("a bar")
    page.goto("/console#dialogues")
    for token, alert in (("guess", "That is not this server's token."), (TOKEN, "")):
        expect(page.get_by_role("navigation")).to_be_hidden()
        page.get_by_label("Operator's token").fill(token)
        press(page, "Sign in")
        expect(page.locator("#problem")).to_have_text(alert)
    held = []
    page.route("**/v1/review/dialogues/*", lambda route: held.append(route))
    page.locator("td .link").first.click()
    press(page, "Sign out")
    with page.expect_request_finished():
        held[0].continue_()
    page.get_by_label("Operator's token").fill("still here")
    expect(page.get_by_role("dialog")).to_be_hidden()


def test_a_screen_that_fails_to_load_can_be_tried_again(page):
    page.route("**/v1/review/statistics*", lambda route: route.abort(), times=1)
    open_console(page, "overview", "demo")
    expect(page.get_by_role("alert")).to_contain_text("can't be reached")
    press(page, "Try again")
    expect(page.get_by_role("heading", name="How visitors fared")).to_be_visible()


def test_an_unmet_want_is_mended_in_one_step_on_postgresql_behind_nginx(
    browser, postgres, tmp_path
):
    with ExitStack() as stack:
        server = stack.enter_context(Server(tmp_path, database_url=postgres.new_database()))
        port = free_port()
        proxy = start_proxy(tmp_path, {"server-1": server, "server-2": server}, port)
        stack.callback(proxy.wait)
        stack.callback(proxy.terminate)
        front = SimpleNamespace(url=f"http://127.0.0.1:{port}")
        make_town(server, "menda", [*INNS, (f"Zebra {MARKUP}", "bar", "", "north", "")])
        for _ in range(2):
            server.client.say(
                "what is the phone number?", server.client.say("a bar in the north", town="menda")
            )
        served = server.client.say("Thai food in the north", town="menda")
        server.client.dialogues.feedback(served.dialogue_id, True)

        def is_up():
            with suppress(httpx.TransportError):
                return httpx.get(f"{front.url}/healthz").is_success

        eventually(is_up)
        page = stack.enter_context(watched_page(browser, front))
        open_console(page, "overview", "menda")
        expect(page.locator(".figures")).to_contain_text("100%of 1 who answered")
        expect(page.locator(".figures")).to_contain_text("0%inferred, of the other 2")
        expect(page.locator(".wants > li")).to_contain_text(["2 visitors"])
        assert_accessible(page)
        press(page, "Edit the venue")
        expect(page.get_by_label("Phone")).to_be_focused()
        save(page, {"Phone": "0163 999"})
        expect(page.get_by_role("log")).to_contain_text("0163 999")
        expect(page.get_by_text("Nothing is waiting to be mended")).to_be_visible()

        go_to(page, "Dialogues")
        with page.expect_download() as export:
            press(page, "Export")
        lines = Path(export.value.path()).read_text().splitlines()
        assert [json.loads(line)["town"] for line in lines] == ["menda"] * 3  # no trial among them
        page.get_by_role("row", name="Did not get it all").get_by_role("button").first.click()
        for shown in (MARKUP, "request(phone)", "Missing fact: phone"):
            expect(page.get_by_role("dialog")).to_contain_text(shown, ignore_case=True)
        expect(page.locator("b, img[src=x]")).to_have_count(0)
        page.once("dialog", lambda question: question.accept())
        press(page, "Delete")
        expect(page.locator("tbody tr")).to_have_count(2)

        server.client.jobs.start(EvaluateJob(town="menda"))
        go_to(page, "Training")
        page.locator("td .link").click()
        expect(page.get_by_text("No worker is running")).to_contain_text("cicerone worker")


@pytest.fixture(scope="module")
def town(server):
    make_town(server, "consoleton")
    return "consoleton"


def test_train_cancel_serve_and_compare(page, server, town):
    open_console(page, "training", town)
    start = page.get_by_role("button", name="Start training")
    page.get_by_label("Dialogues", exact=True).fill("100000")
    start.dblclick(delay=60)
    press(page, "Cancel")
    expect(page.locator("tbody tr")).to_contain_text(["Cancelled"])
    expect(page.locator("tbody tr")).to_have_count(1)
    page.get_by_label("Dialogues", exact=True).fill("100")
    page.get_by_label("Name", exact=True).fill("from-console")
    page.route(
        "**/v1/jobs",
        lambda route: route.continue_(
            post_data=route.request.post_data_json | {"evaluation_dialogues": 20}
        ),
        times=1,
    )
    start.click()
    page.once("dialog", lambda question: question.accept())
    press(page, "Serve it in Consoleton")
    expect(page.get_by_text("Serving", exact=True)).to_be_visible()
    assert server.client.say(town=town).policy == "from-console@1"

    go_to(page, "Policies")
    page.get_by_label("Simulated dialogues").fill("5")
    press(page, "Compare")
    expect(page.get_by_role("img", name="Success").locator("circle")).to_have_count(10)
    page.reload()
    expect(page.locator("p:has(> strong)")).to_contain_text("from-console@1.")
    assert_accessible(page)


def test_upload_split_and_roll_back_once(page, server, town):
    policies = server.client.policies
    policies.activate(town, "eager")
    server.client.say("a restaurant", town=town)
    open_console(page, "policies", town)
    file = {"name": "my copy.json", "mimeType": "text/plain", "buffer": policies.export("eager")}
    page.get_by_label("Upload a policy").set_input_files(file)
    save(page, {})
    copy = policies.get("my-copy").policy  # the server is shared, and versions count up
    page.get_by_role("row", name=copy).get_by_text("Activate").click()
    expect(page.locator(".status")).to_contain_text(copy)
    press(page, "Split the visitors")
    save(page, {copy: "70", "eager@1": "30"})
    assert policies.serving(town).split == {copy: 0.7, "eager@1": 0.3}
    page.get_by_role("button", name="Roll back").dblclick(delay=100)
    expect(page.locator(".status")).to_contain_text(f"{copy}, since")
    expect(
        page.locator("section", has_text="History").get_by_role("row", name="eager@1 1")
    ).to_be_visible()
    assert policies.serving(town).split == {copy: 1}
    with pytest.raises(Invalid, match="can't serve visitors"):
        policies.activate(town, "fill-and-close")
