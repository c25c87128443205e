"""Deleting what is no longer wanted."""

import math
import time
from collections.abc import Callable
from functools import partial

import sqlalchemy as sa

from app.settings import ServerSettings
from app.storage import appearances, dialogues, tables
from app.storage.database import Database
from policy_store import serving, store
from policy_store.tables import activations
from tourist_db.tables import towns

PURGE_BATCH = 200
"""Small, so that turns are committed between the batches."""
PURGE_SECONDS = 5
GRACE_SECONDS = 60
"""A deleted policy's file is kept this long, until every server has stopped starting with it."""


def tidy(database: Database, settings: ServerSettings) -> None:
    """Delete what has outlived its time. Whatever is left over goes at the next call."""
    if settings.keep_log_days:
        idle_since = time.time() - settings.keep_log_days * 24 * 3600
        _in_batches(database, partial(dialogues.purge, idle_since=idle_since))
    _in_batches(database, partial(dialogues.erase_positions, active_since=settings.active_since()))
    retire_deleted_towns(database, PURGE_SECONDS)
    database.run(partial(_discard_policy_files, settings.active_since()))
    database.erase_deleted()


def retire_deleted_towns(database: Database, seconds: float = math.inf) -> None:
    """Detach their dialogues, policies and looks, so that a new namesake starts afresh."""
    deleted = sa.select(towns.c.name).where(towns.c.edition.is_(None))
    used = sa.exists().where(tables.dialogues.c.town == towns.c.name)
    served = sa.exists().where(activations.c.town == towns.c.name)
    dressed = sa.exists().where(tables.appearances.c.town == towns.c.name)
    with_remains = deleted.where(used | served | dressed)
    for town in database.run_quick(lambda connection: connection.scalars(with_remains).all()):
        database.run_quick(partial(appearances.forget, town=town))
        database.run_quick(partial(serving.forget, town=town))
        _in_batches(database, partial(dialogues.retire, town=town), seconds)


def _in_batches(
    database: Database, work: Callable[..., int], seconds: float = PURGE_SECONDS
) -> None:
    batch, deadline = partial(work, limit=PURGE_BATCH), time.monotonic() + seconds
    while database.run_quick(batch) == PURGE_BATCH and time.monotonic() < deadline:
        time.sleep(0.02)


def _discard_policy_files(active_since: float, connection: sa.Connection) -> None:
    if deleted := store.awaiting_discard(connection, time.time() - GRACE_SECONDS):
        in_use = dialogues.policies_in_use(connection, active_since)
        store.discard_files(
            connection, deleted.difference(in_use, *serving.splits(connection).values())
        )
