"""The guide on an office's own site."""

import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.app.web.console import assert_accessible, make_town, open_console, press
from tests.helpers import refusal

HOSTILE_STYLES = "body * { display: none !important; color: red !important; }"
LOGO = (
    b'<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20"><path d="M0 0h40v20z"/></svg>'
)


@pytest.fixture(scope="module")
def sites(server, tmp_path_factory):
    """The addresses of two sites with the same pages."""
    make_town(server, "widgeton")
    folder = tmp_path_factory.mktemp("site")
    (folder / "index.html").write_text(
        f'<meta name="viewport" content="width=device-width"><style>{HOSTILE_STYLES}</style>'
        f'<script src="{server.url}/widget.js?town=widgeton" async></script>'
    )
    (folder / "frame.html").write_text(f'<iframe src="{server.url}/embed?town=widgeton"></iframe>')
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    hosts = [ThreadingHTTPServer(("127.0.0.1", 0), handler) for _ in range(2)]
    for host in hosts:
        threading.Thread(target=host.serve_forever, args=[0.01], daemon=True).start()
    yield [f"http://127.0.0.1:{host.server_port}" for host in hosts]
    for host in hosts:
        host.shutdown()
        host.server_close()


def test_the_widget_wears_the_offices_looks_on_its_site_and_no_other(page, browser, sites):
    allowed, other = sites
    open_console(page, "website", "widgeton")
    logo = {"name": "logo.svg", "mimeType": "image/svg+xml", "buffer": LOGO}
    page.get_by_label("Choose a logo").set_input_files(logo)
    expect(page.get_by_role("button", name="Remove it")).to_be_visible()
    page.get_by_label("The guide's name").fill("Wanda </script>")
    page.get_by_label("Colour").fill("#ffee00")
    page.get_by_label("Greeting").fill("Welcome to Widgeton!")
    page.get_by_label("First suggestions").fill("Thai food in the north")
    page.get_by_label("choose another town").uncheck()
    page.get_by_label("What I'm thinking").uncheck()
    page.get_by_label("Sites that may").fill(f"{allowed}/whats-on")
    for button in ("Save the looks", "Save the sites"):
        with page.expect_request_finished(lambda request: request.method == "PUT"):
            press(page, button)
    page.get_by_label("For a venue").fill("inn 7")
    press(page, "Make the code")
    expect(page.get_by_role("img", name="QR code for Inn 7")).to_be_visible()
    page.goto(page.locator("figcaption span").inner_text())
    expect(page.locator("#transcript .guide").last).to_contain_text("Inn 7")
    assert_accessible(page)

    with closing(browser.new_context(viewport={"width": 360, "height": 640})) as phone:
        site = phone.new_page()
        site.goto(allowed)
        site.get_by_role("button", name="Chat with Wanda </script>").click()
        guide = site.frame_locator("iframe")
        expect(guide.get_by_role("log")).to_contain_text("Welcome to Widgeton!")
        expect(guide.get_by_role("heading", name="Wanda")).to_be_visible()
        assert guide.locator("#logo").get_attribute("src").startswith("data:image/png")
        expect(guide.locator("#town:visible, #show-belief:visible")).to_have_count(0)
        press(guide, "Thai food in the north")
        expect(guide.locator("#transcript .guide")).to_have_count(2)
        assert site.locator("iframe").bounding_box() == {
            "x": 0,
            "y": 44,
            "width": 360,
            "height": 596,
        }
        guide.get_by_label("Your message").press("Escape")
        expect(site.get_by_role("button", name="Chat with")).to_be_focused()

        with site.expect_console_message(lambda line: f"add {other}" in line.text):
            site.goto(other)
        expect(site.locator("cicerone-guide")).to_have_count(0)
        with site.expect_console_message(lambda line: "frame-ancestors" in line.text):
            site.goto(f"{other}/frame.html")


@pytest.mark.parametrize(
    "origin", ["a.example; script-src *", "javascript:alert(1)", "*", "ftp://a"]
)
def test_only_a_sites_address_reaches_the_header(server, origin):
    response = server.operator.put("/v1/towns/demo/appearance", json={"origins": [origin]})
    assert "not a site's address" in refusal(response, 422)
