"""Deleting what is no longer wanted."""

import time
from collections.abc import Callable
from functools import partial

import sqlalchemy as sa

from app.settings import ServerSettings
from app.storage import dialogues
from app.storage.database import Database
from policy_store import serving, store

PURGE_BATCH = 200
"""Small, so that turns are committed between the batches."""
PURGE_SECONDS = 5
GRACE_SECONDS = 60
"""By then every server has long stopped giving a deleted policy to new dialogues."""


def tidy(database: Database, settings: ServerSettings) -> None:
    if settings.keep_log_days:
        idle_since = time.time() - settings.keep_log_days * 24 * 3600
        _in_batches(database, partial(dialogues.purge, idle_since=idle_since))
    _in_batches(database, partial(dialogues.erase_positions, active_since=settings.active_since()))
    database.run(partial(_discard_policy_files, settings.active_since()))


def _in_batches(database: Database, work: Callable[..., int]) -> None:
    batch, deadline = partial(work, limit=PURGE_BATCH), time.monotonic() + PURGE_SECONDS
    while database.run(batch) == PURGE_BATCH and time.monotonic() < deadline:
        time.sleep(0.02)


def _discard_policy_files(active_since: float, connection: sa.Connection) -> None:
    if deleted := store.awaiting_discard(connection, time.time() - GRACE_SECONDS):
        in_use = dialogues.policies_in_use(connection, active_since)
        store.discard_files(
            connection, deleted.difference(in_use, *serving.splits(connection).values())
        )
