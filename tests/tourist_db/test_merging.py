import pytest

from tests.tourist_db.importing import load

HEADER = "id,name,type,address,phone\n"
ROWS = ["1,Costa,cafe,1 High St,01\n", "2,Costa,cafe,9 Mill Rd,02\n", "3,Ritz,hotel,5 Park Ln,03\n"]


@pytest.fixture
def town():
    return load(HEADER + "".join(ROWS))[0]


def again(town, text, name="later.csv", **options):
    report = load(text, town, name, **options)[1]
    return report.added, report.updated, report.unchanged, report.removed


def test_the_same_rows_in_another_order_or_with_new_ids_change_nothing(town):
    assert again(town, HEADER + "".join(ROWS[::-1])) == (0, 0, 3, 0)
    renumbered = [f"{n}{row[1:]}" for n, row in enumerate(ROWS[::-1], 1)]
    assert again(town, HEADER + "".join(renumbered)) == (0, 0, 3, 0)
    assert [venue.facts["phone"] for venue in town.venues] == ["01", "02", "03"]


@pytest.mark.parametrize(
    "row", ["3,Ritz,hotel,5 Park Ln,99", "3,Ritz,hotel,7 New St,99", "3,Savoy,hotel,5 Park Ln,99"]
)
def test_a_changed_moved_or_renamed_venue_keeps_its_id(town, row):
    assert again(town, HEADER + "".join(ROWS[:2]) + row) == (0, 1, 2, 0)
    assert (town.venues[2].id, town.venues[2].facts["phone"]) == (3, "99")


def test_another_file_with_the_same_ids_and_a_new_branch_adds(town):
    assert again(town, HEADER + "1,Costa,cafe,4 Quay,07\n3,Globe,pub,2 Quay,08\n") == (2, 0, 0, 0)


def test_columns_that_a_file_lacks_stay_and_an_empty_cell_clears(town):
    assert again(town, "name,phone,stars\nRitz,,5\n") == (0, 1, 0, 0)
    assert town.venues[2].facts == {
        "name": "Ritz",
        "type": "hotel",
        "address": "5 Park Ln",
        "stars": "5",
    }


def test_only_replace_deletes_and_ids_are_not_used_again(town):
    assert again(town, HEADER + ROWS[0], replace=True) == (0, 0, 1, 2)
    assert again(town, HEADER + ROWS[2]) == (1, 0, 0, 0)
    assert [venue.id for venue in town.venues] == [1, 4]


def test_replace_keeps_the_other_facts_of_the_venues_that_stay(town):
    assert again(town, "name,phone\nRitz,99\n", replace=True) == (0, 1, 0, 2)
    assert town.venues[0].facts["address"] == "5 Park Ln"


@pytest.mark.parametrize("row", ["3,Globe,pub,,08", "3,Globe,hotel,2 Quay,08"])
def test_another_venue_that_reuses_an_id_is_added_and_named(town, row):
    _, report = load(HEADER + "".join(ROWS[:2]) + row, town)
    assert [venue.name for venue in town.venues[2:]] == ["Ritz", "Globe"]
    assert [(c.name, c.kept) for c in report.conflicts] == [("Ritz", "both")]


@pytest.mark.parametrize(
    "row", ["The Ritz,5 Park Ln,03", "Ritz Hotel,5 Park Ln,", "Rítz,,03", "THE RITZ.,,"]
)
def test_a_respelled_name_is_the_same_venue_without_an_id(town, row):
    assert again(town, f"name,address,phone\n{row}\n") == (0, 1, 0, 0)


def test_a_new_name_at_the_same_address_and_phone_is_a_rename_only_in_a_new_edition(town):
    rows = [row[2:] for row in ROWS]
    savoy = rows[2].replace("Ritz", "Savoy")
    assert again(town, HEADER[3:] + "".join(rows[:2]) + savoy) == (0, 1, 2, 0)
    assert again(town, HEADER[3:] + savoy.replace("Savoy", "Annexe"), "more.csv") == (1, 0, 0, 0)


def test_numbered_flats_at_one_address_stay_apart():
    town, _ = load("name,type,address\nQuayside Flat 1,flat,1 Quay\n")
    assert again(town, "name,type,address\nQuayside Flat 2,flat,1 Quay\n") == (1, 0, 0, 0)


def test_a_new_row_takes_the_type_that_the_rest_of_its_file_was_given():
    town, _ = load("name\nEel\nPike\n", type="pub")
    load("name\nEel\nPike\nCarp\n", town)
    assert town.venues[2].facts["type"] == "pub"
