import json
import re

from playwright.sync_api import expect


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
    expect(card.get_by_role("link", name="Directions")).to_have_attribute(
        "href", re.compile("to=54.49")
    )
    expect(card).to_contain_text("every day from noon to 10 pm")
    expect(page.get_by_role("img", name="Map of Willow Pattern")).to_be_visible()
    expect(page.locator("#belief")).to_contain_text("Name: willow pattern")

    tell(page, "What's the phone number?")
    number = page.locator("#transcript .guide").last.get_by_role("link")
    expect(number).to_have_attribute("href", "tel:01632960305")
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


def send(page, words):
    page.get_by_label("Your message").fill(words)
    page.get_by_role("button", name="Send").tap()


def logged(page, server):
    kept = json.loads(page.evaluate("sessionStorage['cicerone.dialogue']"))
    return [turn.said.text for turn in server.client.dialogues.get(kept["id"]).turns[1:]]


def lose_the_reply(route):
    route.fetch()
    route.abort()


def test_no_message_is_lost_or_doubled_whatever_becomes_of_its_request(phone, server):
    phone.clock.install()
    phone.route("**/v1/towns", lambda route: route.abort(), times=1)
    phone.goto("/")
    expect(phone.get_by_role("alert")).to_contain_text("can't be reached")
    send(phone, "a hotel")
    phone.get_by_role("button", name="Try again").tap()
    replies, failed = phone.locator("#transcript .guide"), phone.locator("#transcript .failed")
    expect(replies).to_have_count(2)

    phone.route("**/v1/turns", lose_the_reply, times=3)
    send(phone, "cheap")
    phone.get_by_label("Your message").fill("half a thought")
    expect(failed).to_contain_text("cheap")
    expect(phone.get_by_label("Your message")).to_have_value("half a thought")
    failed.get_by_role("button", name="Try again").tap()
    expect(replies).to_have_count(3)

    phone.route("**/v1/turns", lambda route: route.fetch(), times=1)  # and never answer
    with phone.expect_request("**/v1/turns"):
        send(phone, "in the north")
    phone.clock.fast_forward(13_000)
    expect(failed).to_contain_text("did not answer")
    phone.reload()
    expect(replies).to_have_count(4)
    tell(phone, "with parking")
    said = ["a hotel", "cheap", "in the north", "with parking"]
    assert logged(phone, server) == said
    expect(phone.locator("#transcript .visitor")).to_contain_text(said)
    expect(phone.locator("#transcript .visitor")).to_have_count(4)

    server.client.dialogues.delete(server.client.dialogues.log(limit=1)[0].id)
    tell(phone, "a bar")
    expect(phone.get_by_role("log")).to_contain_text("this is a new one")


def test_nothing_is_sent_or_cleared_by_accident(phone, server):
    towns = server.visitor.get("/v1/towns").json()
    other = towns[0] | {"name": "zz-elsewhere", "default": False}
    phone.route("**/v1/towns", lambda route: route.fulfill(json=[*towns, other]))
    phone.goto("/")
    replies, first = phone.locator("#transcript .guide"), phone.locator("#suggestions button").first
    words = first.inner_text()
    # Both taps bear one time, so that a busy machine can't draw them apart.
    phone.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {get: () => 1})")
    first.tap()
    expect(replies).to_have_count(2)
    first.tap()

    for more in ("Willow Pattern", "thanks, goodbye", "oh wait, what is the phone number?"):
        tell(phone, more)
    expect(replies.last).to_contain_text("01632 960305")
    assert logged(phone, server)[:2] == [words, "Willow Pattern"]

    phone.get_by_role("combobox").press("End")
    phone.get_by_role("button", name="Keep this chat").tap()
    expect(phone.get_by_role("combobox")).to_have_value("demo")
    phone.get_by_role("button", name="New chat").tap()
    expect(replies).to_have_count(5)
    phone.get_by_role("button", name="Start again").tap()
    expect(replies).to_have_count(1)


def test_near_me_points_to_the_location_which_outlasts_a_reload(phone):
    phone.context.grant_permissions(["geolocation"])
    phone.context.set_geolocation({"latitude": 54.5, "longitude": 1.51})
    phone.goto("/")
    tell(phone, "a restaurant near me")
    phone.get_by_role("button", name="Use my location").tap()
    expect(phone.get_by_role("article").last).to_contain_text("from you")
    phone.reload()
    expect(phone.get_by_role("img", name="and where you are").last).to_be_visible()
    expect(phone.get_by_role("button", name="My location", pressed=True)).to_be_visible()
    phone.get_by_role("button", name="What I'm thinking").tap()
    expect(phone.locator("#belief")).to_contain_text("near: you")
    expect(phone.locator("#belief")).not_to_contain_text("inform(")
    assert phone.locator("#belief-body").bounding_box()["height"] > 400


def test_a_list_with_wishes_and_a_source_fits_a_phone_and_stays_text(phone, server):
    found = server.visitor.get("/v1/towns/demo/venues?limit=3").json()["items"]
    venues = [{"name": venue["name"], "type": venue["type"]} for venue in found]
    statuses = {"<b>quiet</b>": "met", "garden": "unmet", "nut-free " + "w" * 60: "unknown"}
    additions = {
        "venue": venues[0],
        "venues": venues,
        "venue_ids": [venue["id"] for venue in found],
        "wishes": [{"words": words, "status": status} for words, status in statuses.items()],
        "sources": [{"ref": "1", "kind": "review", "venue": "The Eel", "text": "<i>Calm</i>"}],
        "suggestions": [f"A long suggestion, number {n}" for n in range(4)],
    }
    phone.route("**/v1/turns", lambda route: route.fulfill(json=route.fetch().json() | additions))
    phone.goto("/")
    cards = phone.get_by_role("article")
    expect(cards.get_by_role("heading")).to_have_text([venue["name"] for venue in venues])
    wishes = cards.first.get_by_label("Your wishes").get_by_role("listitem")
    expect(wishes).to_contain_text(["<b>quiet</b>: yes", "Garden: no", ": not known"])
    expect(phone.locator(".map .pin")).to_have_text(["1", "2", "3"])
    phone.get_by_text("a visitor's review, about The Eel").tap()
    expect(phone.locator("blockquote")).to_have_text("<i>Calm</i>")

    for part in ("html", "#scroller", "#suggestions"):
        assert phone.locator(part).evaluate("part => part.scrollWidth <= part.clientWidth")
    for role in ("button", "link", "textbox"):
        named = phone.get_by_role(role, name=re.compile(r"\w"))
        assert named.count() == phone.get_by_role(role).count() > 0
    for button in phone.locator(".masthead button").all():  # its words show, not only its icon
        assert button.bounding_box()["width"] > 50


def test_the_api_docs_run_their_own_example(page):
    page.goto("/docs")
    page.locator(".opblock-summary-path[data-path='/v1/turns']").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text('"food": "italian"')
