"""Imports in this process, for the tests that need no server."""

import csv
import io

from cicerone.wire.towns import ImportOptions
from tourist_db.importing.plan import plan
from tourist_db.record import TownRecord


def load(data, into=None, name="venues", **options):
    """The town's record and the report."""
    town = into or TownRecord("test")
    uploads = [(name, data.encode() if isinstance(data, str) else data)]
    return town, plan(town, uploads, ImportOptions(**options))


def contents(town):
    return [(venue.facts, venue.position) for venue in town.venues]


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()
