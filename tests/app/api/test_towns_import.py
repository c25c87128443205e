import json
import resource
import sys

import pytest

from cicerone.errors import Unavailable


def test_a_folder_is_previewed_imported_and_undone(server, tmp_path):
    towns = server.client.towns
    for name in ("Eel", "Pike"):
        place = {"@type": "BarOrPub", "name": name, "telephone": "01", "keySafe": "1234"}
        (tmp_path / f"{name}.jsonld").write_text(json.dumps(place))
    revision = towns.import_files("undone", [tmp_path]).revision
    assert "1234" not in str(towns.venues("undone"))
    towns.change_venue("undone", 1, {"name": "Old Eel"})
    report = towns.import_files("undone", [tmp_path], map={"phone": "-"}, if_revision=revision + 1)
    assert report.withdrawn == ["phone"]
    memory = towns.import_memory("undone")
    assert (memory.map, memory.edited, memory.last.can_undo) == ({"phone": "-"}, 1, True)
    printed = server.command("import", "--undo", "--town", "undone").stdout
    assert "Updated: Old Eel (phone), Pike (phone)." in printed
    assert [venue["phone"] for venue in towns.venues("undone").items] == ["01", "01"]
    towns.delete("undone")


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
@pytest.mark.parametrize("rows", [20_000, 200_000], ids=["held in memory", "spooled"])
def test_an_upload_that_the_disk_has_no_room_for_says_so(server, tmp_path, rows):
    path = tmp_path / "venues.csv"
    path.write_text("name,type\n" + "The Eel,pub\n" * rows)
    limits = resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (200_000, limits[1]))
    try:
        with pytest.raises(Unavailable, match="no disk space"):
            server.client.towns.import_files("full", [path])
    finally:
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, limits)
