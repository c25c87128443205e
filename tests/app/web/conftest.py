import os
import shutil
from contextlib import closing, contextmanager

import pytest

from tests.app.speech.conftest import models, recordings, say, speaking  # noqa: F401
from tests.programs import missing

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--mute-audio"]
PHONE = {"viewport": {"width": 320, "height": 640}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="module")
def playwright():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=60_000)
    with sync_playwright() as running:
        yield running


@pytest.fixture(scope="module")
def launch(playwright):
    """Starts the system's Chromium with more flags."""
    path = (
        os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("chromium-browser")
    )
    if path is None:
        missing("Chromium")
    return lambda *flags: playwright.chromium.launch(executable_path=path, args=[*QUIET, *flags])


@pytest.fixture(scope="module")
def browser(launch):
    with closing(launch()) as browser:
        yield browser


@contextmanager
def watched_page(browser, server, **device):
    """A page that fails its test by a script error, a policy violation or a request elsewhere."""
    faults = []
    with closing(browser.new_context(base_url=server.url, **device)) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        ours = (server.url, "blob:", "data:")
        page.on("request", lambda sent: sent.url.startswith(ours) or faults.append(sent.url))
        yield page
    assert faults == []


@pytest.fixture
def page(browser, server):
    with watched_page(browser, server) as page:
        yield page


@pytest.fixture
def phone(browser, server):
    """A page on a small touch screen."""
    with watched_page(browser, server, **PHONE) as page:
        yield page
