"""Steps that the console's tests share."""

import csv
import io

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from benchmarks.rig.servers import TOKEN

HEADER = ("name", "type", "food", "area", "phone")
FOODS, AREAS = ("thai", "greek", "french"), ("north", "south")
INNS = [(f"Inn {n}", "restaurant", FOODS[n % 3], AREAS[n % 2], f"0163 {n}") for n in range(30)]


def csv_of(rows, header=HEADER):
    text = io.StringIO()
    csv.writer(text).writerows([header, *rows])
    return text.getvalue().encode()


def make_town(server, name, rows=INNS):
    files = {"files": ("venues.csv", csv_of(rows))}
    server.operator.post(f"/v1/towns/{name}/import", files=files).raise_for_status()


def open_console(page, screen, town):
    """Signed in already, with that town chosen."""
    kept = {"cicerone.token": TOKEN, "cicerone.town": town}
    page.add_init_script(f"if (!sessionStorage.length) Object.assign(sessionStorage, {kept})")
    page.goto(f"/console#{screen}")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).first.click()


def go_to(page, *links):
    for link in links:
        page.get_by_role("link", name=link, exact=True).click()


def save(page, fields):
    """Fill in the open dialog, save it with a double click, and wait for it to close."""
    dialog = page.get_by_role("dialog")
    for label, value in fields.items():
        dialog.get_by_label(label).and_(dialog.locator("input, textarea")).first.fill(value)
    dialog.get_by_role("button", name="Save").dblclick()
    expect(dialog).to_be_hidden()


def assert_accessible(page):
    # Text that is still fading in has too little contrast.
    page.wait_for_function(
        "() => document.getAnimations().every((a) => a.effect.getTiming().iterations > 1 "
        "|| a.playState !== 'running')"
    )
    found = Axe().run(page).response["violations"]
    serious = [fault for fault in found if fault["impact"] in ("serious", "critical")]
    assert not serious, [(fault["id"], fault["nodes"][0]["html"]) for fault in serious]
