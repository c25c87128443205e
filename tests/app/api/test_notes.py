import pytest

from cicerone.errors import Invalid, NotFound

VENUES = (
    "id,name,type,phone\n1,The Eel,pub,01632 960001\n2,Costa,cafe,\n3,Costa,cafe,01632 960003\n"
)
DOGS = {
    "ref": "eel/7",
    "venue": "the EEL",
    "kind": "faq",
    "question": "Do you take dogs?",
    "text": "Dogs are welcome in the garden.",
}


@pytest.fixture(scope="module")
def town(server, tmp_path_factory):
    file = tmp_path_factory.mktemp("notes") / "venues.csv"
    file.write_text(VENUES)
    server.client.towns.import_files("noted", [file])
    yield "noted"
    server.client.towns.delete("noted")


def test_notes_are_added_replaced_changed_and_deleted(server, town):
    notes = server.client.notes
    sent = [DOGS, DOGS | {"ref": "b", "venue": "Ritz"}, DOGS | {"ref": "c", "venue": "Costa"}]
    report = notes.add(town, [*sent, {"question": "Do I tip?", "text": "If you like."}])
    assert (report.added, [skipped.ref for skipped in report.skipped]) == (2, ["b", "c"])
    assert "venue_id" in report.skipped[1].reason
    again = notes.add(town, [DOGS, {"question": "do I tip?", "text": "Ten percent."}])
    assert (again.added, again.updated, again.unchanged) == (0, 1, 1)
    assert [note.venue for note in notes.search(town, q="GARDEN").items] == ["The Eel"]

    assert notes.change(town, "eel/7", {"text": "No dogs."}).question == DOGS["question"]
    with pytest.raises(Invalid, match="no venue 'Ritz'"):
        notes.change(town, "eel/7", {"venue": "Ritz"})
    with pytest.raises(Invalid, match="notice"):
        notes.change(town, "eel/7", {"ends": "2030-01-01"})
    assert notes.get(town, "eel/7").text == "No dogs."
    notes.delete(town, "eel/7")
    with pytest.raises(NotFound):
        notes.get(town, "eel/7")


def test_a_note_follows_its_venue_and_goes_with_it(server, town):
    client = server.client
    venue = client.towns.add_venue(town, {"name": "The Pike", "type": "pub"})
    client.notes.add(town, [DOGS | {"ref": "pike", "venue": "Pike"}])
    client.towns.change_venue(town, venue["id"], {"name": "The Perch"})
    assert client.notes.get(town, "pike").venue == "The Perch"
    client.towns.delete_venue(town, venue["id"])
    with pytest.raises(NotFound):
        client.notes.get(town, "pike")
