import csv
import io
import json
from pathlib import Path

from playwright.sync_api import expect

from benchmarks.rig.servers import TOKEN
from tests.app.web.test_visitor_page import tell

MARKUP = "<img src=x onerror=alert(1)><b>bold</b>"


def venues_file(rows):
    text = io.StringIO()
    csv.writer(text).writerows([("name", "type", "food", "area", "phone", "website"), *rows])
    return {"name": "venues.csv", "mimeType": "text/csv", "buffer": text.getvalue().encode()}


def sign_in(page, section, token=TOKEN):
    page.goto(f"/console#{section}")
    page.get_by_label("Operator's token").fill(token)
    page.get_by_role("button", name="Sign in").click()


def preview(page, town, rows):
    sign_in(page, "towns")
    page.get_by_label("Files:").set_input_files(venues_file(rows))
    page.get_by_label("Town name").fill(town)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("status")).to_contain_text("Nothing has changed")


def test_a_wrong_token_opens_nothing(page):
    sign_in(page, "towns", "guess")
    expect(page.get_by_role("alert")).to_contain_text("not this server's token")
    expect(page.get_by_role("navigation")).to_be_hidden()


def test_upload_train_activate_compare_and_roll_back(page, server):
    foods, areas = ("thai", "greek", "french"), ("north", "south")
    rows = [
        (f"Inn {n}", "restaurant", foods[n % 3], areas[n % 2], f"0163 {n}", "") for n in range(24)
    ]
    preview(page, "Consoleton", [*rows, ("", "restaurant", "thai", "north", "0163", "")])
    expect(page.get_by_role("main")).to_contain_text("24 venues, 1 row skipped")
    assert "consoleton" not in [town.name for town in server.client.towns.all()]
    page.get_by_role("button", name="Import into").click()
    expect(page.get_by_role("status")).to_contain_text("Consoleton is ready")

    page.get_by_role("link", name="Training").click()
    start = page.get_by_role("button", name="Start training")
    page.get_by_label("Dialogues", exact=True).fill("100000")
    start.click()
    page.get_by_role("button", name="Cancel").first.click()
    expect(page.get_by_role("table")).to_contain_text("Cancelled")
    page.get_by_label("Dialogues", exact=True).fill("300")
    page.get_by_label("Name", exact=True).fill("from-console")
    start.click()
    serve = page.get_by_role("button", name="Serve it in Consoleton")
    expect(serve).to_be_visible()
    assert page.get_by_role("img", name="Success while learning").locator("circle").count() > 1
    serve.click()
    expect(page.get_by_text("Serving", exact=True)).to_be_visible()
    assert server.client.say(town="consoleton").policy == "from-console@1"

    page.get_by_role("link", name="Policies").click()
    page.get_by_label("Simulated dialogues").fill("10")
    page.get_by_role("button", name="Compare").click()
    expect(page.get_by_role("img", name="Success").locator("circle")).to_have_count(10)
    page.get_by_role("button", name="Roll back").click()
    expect(page.get_by_role("status")).to_contain_text("default@")
    page.get_by_role("row", name="handcrafted@1").get_by_text("Activate").click()
    expect(page.get_by_role("status")).to_contain_text("handcrafted@1")
    assert server.client.say(town="consoleton").policy == "handcrafted@1"


def test_markup_stays_text_from_upload_to_deletion(page, server):
    def shows_it_as_text(part):
        expect(part).to_contain_text(MARKUP, ignore_case=True)
        expect(page.locator("b, img[src=x], [href^=javascript]")).to_have_count(0)

    rows = [
        (MARKUP, "restaurant", "thai", "north", "1", "javascript:alert(1)"),
        ("Plain Inn", "restaurant", "greek", MARKUP, "2", ""),
    ]
    preview(page, "Markupton", rows)
    shows_it_as_text(page.get_by_role("main"))
    page.get_by_role("button", name="Import into").click()
    page.get_by_role("link", name="Talk to it").click()
    tell(page, f"thai food in the north {MARKUP}")
    for part in (".visitor", "#transcript .guide >> nth=-1", ".venue h3", "#belief"):
        shows_it_as_text(page.locator(part))
    page.get_by_role("button", name="Not really").click()
    expect(page.locator("#feedback")).to_contain_text("Thank you")

    page.goto("/console")
    with page.expect_download() as export:
        page.get_by_role("button", name="Export").click()
    exported = json.loads(Path(export.value.path()).read_bytes())
    assert (exported["town"], exported["success"]) == ("markupton", False)
    page.get_by_role("row", name="Did not help").get_by_role("button").click()
    shows_it_as_text(page.get_by_role("dialog"))
    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("main")).to_contain_text("No dialogues here yet")
    assert server.client.dialogues.log(town="markupton") == []
