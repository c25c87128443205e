"""The parts of a running server."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import partial

from app.api.metrics import Metrics
from app.settings import ServerSettings
from app.storage import housekeeping, town_import
from app.storage.catalog import Catalog
from app.storage.database import Database
from app.storage.following import Following
from app.storage.job_queue import JobQueue
from app.turns.service import TurnService
from cicerone.runtime.engines import AWAY, cause_of
from cicerone.runtime.logs import logger
from cicerone.wire.towns import ImportOptions, ImportReport
from tourist_db import store

REFRESH_SECONDS = 0.5
TIDY_SECONDS = 30
FEED_SECONDS = 30


class Services:
    def __init__(self, settings: ServerSettings) -> None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.settings = settings
        self.token = settings.ensure_token()
        self.database = Database(settings.database)
        self.database.prepare()
        self.catalog = Catalog(
            self.database, settings.default_town, settings.language_model, settings.tracker_weights
        )
        self.catalog.refresh_towns()
        self.catalog.refresh_serving()
        self.turns = TurnService(self.database, self.catalog, settings, self.token)
        self.importing = asyncio.Lock()
        """One import at a time, which bounds their memory."""
        feed_hosts = settings.feed_hosts.lower().replace(",", " ").split()
        self.following = Following(self.database, self._import_feed, feed_hosts)
        self.metrics = Metrics(self.turns.answered)
        self.jobs = JobQueue(settings.jobs_database)

    async def _import_feed(
        self, town: str, options: ImportOptions, files: list[tuple[str, str]]
    ) -> ImportReport:
        async with self.importing:
            url = self.settings.database
            report = await asyncio.to_thread(town_import.run, url, town, options, files)
        if not options.dry_run:
            await asyncio.to_thread(self.catalog.refresh_towns)
            await asyncio.to_thread(store.sweep, self.database.run)
        report.town.default = town == self.catalog.default_town
        return report

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # Other servers change the database too. Loading a large town must not hold up a swap.
        tidy = partial(housekeeping.tidy, self.database, self.settings)
        periodic = (
            _repeat(partial(asyncio.to_thread, self.catalog.refresh_towns), REFRESH_SECONDS),
            _repeat(partial(asyncio.to_thread, self.catalog.refresh_serving), REFRESH_SECONDS),
            _repeat(partial(asyncio.to_thread, tidy), TIDY_SECONDS),
            _repeat(self.following.fetch_due, FEED_SECONDS),
        )
        tasks = [asyncio.create_task(work) for work in periodic]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            self.turns.close()
            self.jobs.close()
            self.database.close()


async def _repeat(work: Callable[[], Awaitable[None]], seconds: float) -> None:
    failing = False
    while True:
        try:
            await work()
            failing = False
        except AWAY as error:
            if not failing:
                logger.warning("The database is away: %s", cause_of(error))
            failing = True
        except Exception:
            logger.exception("A background task failed")
        await asyncio.sleep(seconds)
