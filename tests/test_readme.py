"""The README's lines, run as they stand."""

import json
import re
import subprocess

from benchmarks.rig.servers import ROOT

README = (ROOT / "README.md").read_text()


def test_the_curl_lines_hold_a_whole_dialogue(server):
    [script] = [block for block in re.findall(r"```sh\n(.*?)```", README, re.S) if "curl" in block]
    script = script.replace("localhost:8000", f"127.0.0.1:{server.port}")
    output = subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=True)
    offer, answer, goodbye = map(json.loads, output.stdout.splitlines())
    page = server.visitor.get(
        "/v1/towns/demo/venues?food=italian&pricerange=cheap&area=centre&limit="
    )
    assert offer["venue"]["name"] in [venue["name"] for venue in page.json()["items"]]
    assert offer["venue"]["phone"] in answer["text"]
    assert goodbye["done"]


def test_links_in_the_manual_lead_somewhere():
    for page in (ROOT / "README.md", *(ROOT / "docs").glob("*.md")):
        for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            assert target.exists(), f"{page.name} links to {path}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
                slugs = [
                    re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings
                ]
                assert anchor in slugs, f"{page.name} links to {path}#{anchor}"
