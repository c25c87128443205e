"""Keeps towns up to date with their feeds. A fetch that fails or has shrunk changes nothing."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import sqlalchemy as sa

from app.storage.database import Database
from cicerone.errors import CiceroneError, NotFound
from cicerone.runtime.logs import logger
from cicerone.wire.feeds import Feed, FeedReport, FeedSettings, Fetch, NewFeed, Outcome
from cicerone.wire.towns import ImportOptions, ImportReport
from tourist_db import feeds
from tourist_db.feeds import Followed

T = TypeVar("T")
Importer = Callable[[str, ImportOptions, list[tuple[str, str]]], Awaitable[ImportReport]]

MAX_LOSS = 0.25
"""The share of a feed's venues or cells, or of the town's venues, that may go in one fetch."""
RETRY = timedelta(hours=1)
LEASE = timedelta(minutes=15)
"""Longer than a download and two imports. After it, another server takes a dead one's fetch."""


@dataclass(slots=True)
class _File:
    digest: str
    upload: list[tuple[str, str]]


class Following:
    def __init__(
        self, database: Database, importer: Importer, trusted_hosts: Collection[str]
    ) -> None:
        self._database, self._import, self._trusted_hosts = database, importer, trusted_hosts

    async def follow(self, town: str, new: NewFeed, dry_run: bool) -> FeedReport:
        """Import from the address now and, if that works, from now on."""
        settings = FeedSettings(**new.model_dump(exclude={"map", "sheets"}))
        options = _options(settings, dry_run=dry_run, map=new.map, sheets=new.sheets)
        async with self._download(settings) as file:
            report = await self._import(town, options, file.upload)
        if dry_run:
            return FeedReport(feed=None, report=report)
        followed = _after_import(settings, file, report)
        await self._sql(partial(feeds.start, town=town, followed=followed))
        return FeedReport(feed=followed.feed, report=report)

    async def fetch(self, town: str, *, again: bool = False, accept: bool = False) -> FeedReport:
        """`again` imports a file that has not changed, and `accept` one that has shrunk."""
        followed = await self._sql(partial(feeds.read, town=town))
        settings, report = followed.feed.settings, None
        try:
            async with self._download(settings) as file:
                if file.digest == followed.digest and not again:
                    followed.feed = _good(settings, "unchanged", "The file has not changed.")
                else:
                    report = await self._import(town, _options(settings, dry_run=True), file.upload)
                    if (loss := _loss(followed, report)) and not accept:
                        _set_back(followed.feed, "held", f"{loss} If that is right, accept it.")
                    else:
                        # Importing into a town that was deleted meanwhile would make it again.
                        await self._sql(partial(feeds.read, town=town))
                        options = _options(settings, if_revision=report.revision)
                        report = await self._import(town, options, file.upload)
                        followed = _after_import(settings, file, report)
        except (CiceroneError, OSError) as error:
            report = None
            _set_back(followed.feed, "failed", str(error))
        if followed.feed.last.outcome in ("held", "failed"):
            logger.warning("The feed of %s changed nothing: %s", town, followed.feed.last.message)
        await self._sql(partial(feeds.update, town=town, followed=followed))
        return FeedReport(feed=followed.feed, report=report)

    async def fetch_due(self) -> None:
        def claim(connection: sa.Connection) -> str | None:
            now = datetime.now(UTC)
            return feeds.claim(connection, now, now + LEASE)

        while town := await self._sql(claim):
            with suppress(NotFound):
                await self.fetch(town)

    @asynccontextmanager
    async def _download(self, settings: FeedSettings) -> AsyncIterator[_File]:
        from app.storage.feed_download import download

        with TemporaryDirectory(prefix="cicerone-feed-") as folder:
            path = Path(folder, "feed")
            digest = await download(str(settings.url), path, self._trusted_hosts)
            # The rest of an address may hold a key.
            yield _File(digest, [(f"the feed at {settings.url.host}", str(path))])

    async def _sql(self, work: Callable[[sa.Connection], T]) -> T:
        return await asyncio.to_thread(self._database.run, work)


def _options(settings: FeedSettings, **more: object) -> ImportOptions:
    own = settings.model_dump(include={"type", "replace", "encoding"})
    return ImportOptions.model_validate(own | more)


def _venues(report: ImportReport) -> int:
    return sum(file.venues + file.note_count for file in report.files)


def _cells(report: ImportReport) -> int:
    return sum(column.filled for file in report.files for column in file.details)


def _loss(before: Followed, report: ImportReport) -> str | None:
    """What is suspiciously much smaller than it was. One venue fewer never is."""
    venues, cells = _venues(report), _cells(report)
    held = report.town.venues - report.added + report.removed
    if before.venues - venues > max(1, MAX_LOSS * before.venues):
        return f"The feed has {venues:,} venues, where it had {before.venues:,}."
    if cells * before.venues < (1 - MAX_LOSS) * before.cells * venues:
        return f"The feed has {cells:,} values, where it had {before.cells:,}."
    if report.removed > max(1, MAX_LOSS * held):
        return f"The feed would remove {report.removed:,} of the town's {held:,} venues."
    return None


def _after_import(settings: FeedSettings, file: _File, report: ImportReport) -> Followed:
    message = f"{report.added:,} added, {report.updated:,} updated, {report.removed:,} removed."
    if report.conflict_count:
        message += f" Conflicts: {report.conflict_count:,}."
    if report.published and report.added < report.town.venues:
        message += f" Visitors can now also read: {', '.join(report.published)}."
    feed = _good(settings, "imported", message)
    return Followed(feed, file.digest, _venues(report), _cells(report))


def _good(settings: FeedSettings, outcome: Outcome, message: str) -> Feed:
    now = datetime.now(UTC)
    last = Fetch(time=now, outcome=outcome, message=message)
    due = now + timedelta(hours=settings.every_hours)
    return Feed(settings=settings, last=last, last_good=now, next=due)


def _set_back(feed: Feed, outcome: Outcome, message: str) -> None:
    feed.last = Fetch(time=datetime.now(UTC), outcome=outcome, message=message)
    feed.next = feed.last.time + RETRY
