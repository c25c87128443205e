"""A policy file that a JSON tool has written out again."""

import json

import pytest

from benchmarks.rig.servers import ROOT
from cicerone.errors import Invalid
from policy_store import file_format

FILES = [*(ROOT / "policy_store/shipped").glob("*.json")]
FILES += [ROOT / "tests/app/storage/fixtures/0.1.0/policy.json"]


def as_javascript_would(file):
    def number(text):
        return int(float(text)) if float(text).is_integer() else float(text)

    return json.dumps(json.loads(file, parse_float=number), indent=2, sort_keys=True).encode()


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_it_is_the_same_policy(path):
    original = file_format.read(path.read_bytes())
    for file in (path.read_bytes(), file_format.write(original)):
        rewritten = b"\xef\xbb\xbf" + as_javascript_would(file).replace(b"\n", b"\r\n")
        assert file_format.read(rewritten).provenance == original.provenance
        assert file_format.checksum_of(rewritten) == file_format.checksum_of(file)


def test_a_changed_number_is_still_refused():
    rewritten = as_javascript_would(FILES[-1].read_bytes())
    with pytest.raises(Invalid, match="checksum"):
        file_format.read(rewritten.replace(b'"gamma": 1', b'"gamma": 0'))
