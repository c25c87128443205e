"""Importing a town, and keeping it up to date by hand."""

from playwright.sync_api import expect

from tests.app.storage.test_following import publisher  # noqa: F401
from tests.app.web.console import (
    HEADER,
    INNS,
    assert_accessible,
    csv_of,
    go_to,
    make_town,
    open_console,
    press,
    save,
)


def test_an_import_does_what_its_preview_says_and_can_be_undone(page, server, tmp_path):
    def phones():
        return {v["name"]: v.get("phone") for v in server.client.towns.venues("importon").items}

    make_town(server, "importon", INNS[:3])
    file = tmp_path / "importon May 2025.csv"
    rows = [
        (*INNS[0][:4], "0163 77", "07700 900001", "Shut in winter"),
        (*INNS[3], "", "Up a hill"),
    ]
    file.write_bytes(csv_of(rows, (*HEADER, "Owner's mobile", "Zwx")))
    open_console(page, "import", "importon")
    page.get_by_label("Delete the town's venues").check()
    page.get_by_label("Choose files").set_input_files(file)
    expect(page.get_by_role("row", name="Owner's mobile")).to_contain_text("07700 900001")
    expect(page.get_by_label("Column Owner's mobile")).to_have_value("-")
    for named in ("Inn 1", "Inn 2", "phone: 0163 0 → 0163 77"):
        expect(page.locator(".changes", has_text=named)).to_be_visible()
    assert_accessible(page)
    file.write_bytes(csv_of(INNS))  # saved again, after the preview
    page.get_by_label("Column Zwx").select_option("description")
    expect(page.locator(".row", has_text="able to read")).to_contain_text("description")

    server.operator.patch("/v1/towns/importon/venues/2", json={"phone": "1"}).raise_for_status()
    press(page, "Import into Importon")
    expect(page.get_by_role("alert")).to_contain_text("changed since the preview")
    server_side = phones()
    page.get_by_role("button", name="Import into Importon").dblclick()
    expect(page.locator("#done")).to_contain_text("Importon is ready")
    assert (phones()["Inn 0"], phones()["Inn 3"], "Inn 2" in phones()) == (
        "0163 77",
        "0163 3",
        False,
    )
    assert "07700" not in server.operator.get("/v1/towns/importon/export").text

    press(page, "Undo")
    press(page, "Undo it")
    expect(page.locator("#done")).to_contain_text("undone")
    assert phones() == server_side


def test_a_new_town_is_made_and_a_screen_left_meanwhile_stays_as_it_is(page, server):
    open_console(page, "import", "demo")
    file = {"name": "Newton.csv", "mimeType": "text/csv", "buffer": csv_of(INNS[:2])}
    page.get_by_label("Choose files").set_input_files(file)
    expect(page.get_by_role("button", name="Import into Newton")).to_be_visible()
    expect(page.get_by_role("main")).not_to_contain_text("--")
    with page.expect_request_finished(lambda request: request.method == "POST"):
        press(page, "Import into Newton")
        go_to(page, "Town")
    expect(page.get_by_label("Town", exact=True).first).to_have_value("demo")
    page.reload()
    page.locator("#town").select_option("newton")
    expect(page.locator("tbody tr")).to_have_count(2)


def test_every_part_of_a_town_can_be_edited_and_the_town_deleted(page, server):
    def fetched(part):
        return server.operator.get(f"/v1/towns/editon{part}").json()

    make_town(server, "editon")
    page.on("dialog", lambda question: question.accept())
    open_console(page, "venues", "editon")
    press(page, "Next")
    expect(page.locator("tbody tr")).to_have_count(5)
    press(page, "Add a venue")
    page.get_by_label("Another fact").fill("wifi")
    press(page, "Add the fact")
    assert_accessible(page)
    save(page, {"Name": "The Ferry", "Kind": "bar", "Wifi": "yes"})
    assert [venue["name"] for venue in fetched("/venues?type=bar")["items"]] == ["The Ferry"]
    page.get_by_label("Search by name").fill("inn 29")
    press(page, "Inn 29")
    press(page, "Delete")
    expect(page.get_by_text("No venue fits")).to_be_visible()

    go_to(page, "Notes")
    press(page, "Add a note")
    page.get_by_label("Venue").fill("The Fery Boat Inn")
    page.get_by_label("Answer, which").fill("Dogs are welcome.")
    press(page, "Save")
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("Fery")
    save(page, {"Venue": "The Ferry", "Question": "Do you take dogs?"})
    press(page, "Do you take dogs?")
    save(page, {"Answer, which": "No dogs."})
    go_to(page, "Closures")
    press(page, "Add a closure")
    save(page, {"Venue": "The Ferry", "Last day": "2099-01-01", "What to tell": "Flooded."})
    expect(page.get_by_role("row", name="Flooded")).to_contain_text("Closed")
    assert {note["text"] for note in fetched("/notes")["items"]} == {"No dogs.", "Flooded."}

    go_to(page, "Settings")
    page.get_by_label("Time zone").select_option("Europe/London")
    press(page, "Save the settings")
    expect(page.locator("#done")).to_contain_text("settings are saved")
    page.get_by_label("Phone").fill("01353 1")
    press(page, "Save the office")
    expect(page.locator("#done")).to_contain_text("details are saved")
    assert (fetched("")["timezone"], fetched("")["office"]["phone"]) == ("Europe/London", "01353 1")
    go_to(page, "Events")
    press(page, "Add an event")
    page.get_by_label("Repeats").select_option("WEEKLY")
    page.get_by_label("Fri").check()
    page.get_by_label("Until").fill("2099-03-01")
    save(
        page, {"Title": "Jazz", "Starts on": "2099-01-09", "Starts at": "22:00", "Ends at": "01:00"}
    )
    expect(page.get_by_role("table")).to_contain_text("Every week on Fri, until 2099-03-01")
    [stored] = fetched("/events")["items"]
    assert stored["event"]["end"].startswith("2099-01-10T01:00")
    listing = {"name": "e.csv", "mimeType": "text/csv", "buffer": b"title,start\nFair,2099-02-01\n"}
    page.get_by_label("Import a file").set_input_files(listing)
    press(page, "Import these events")
    expect(page.locator("tbody tr")).to_have_count(2)

    go_to(page, "Synonyms")
    press(page, "Add a synonym")
    page.get_by_label("Of").select_option("area")
    save(page, {"When a visitor says": "the quay", "It means": "south"})
    assert fetched("/synonyms") == {"area": {"south": ["the quay"]}}
    press(page, "Remove")
    expect(page.get_by_text("None yet")).to_be_visible()

    go_to(page, "Settings")
    press(page, "Delete the town")
    page.get_by_label("Type the town's name").fill("Editon")
    press(page, "Delete for good")
    expect(page.locator("#town")).to_have_value("demo")
    assert fetched("")["status"] == 404


def test_a_feed_that_fails_shows_on_the_overview(page, server, publisher):  # noqa: F811
    make_town(server, "feedon", INNS[:2])
    open_console(page, "import", "feedon")
    page.get_by_label("Or a place on OpenStreetMap").fill("Ely")  # the test server refuses these
    press(page, "Fetch")
    expect(page.get_by_role("alert")).to_contain_text("no such service")
    page.get_by_label("Address of the file").fill(f"{publisher.url}/venues.csv")
    press(page, "Preview the feed")
    expect(page.get_by_role("dialog")).to_contain_text("8 venues to add")
    press(page, "Follow it")
    expect(page.get_by_text("The next fetch is on")).to_be_visible()
    publisher.fault = "cut off"
    press(page, "Fetch now")
    expect(page.get_by_text("The town is as it was")).to_be_visible()
    go_to(page, "Overview")
    expect(page.locator("#view > .alert")).to_contain_text("The town is as it was")
    server.operator.delete("/v1/towns/feedon/feed").raise_for_status()
