"""The parts of a running server."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from app.catalog import Catalog
from app.desk import Desk
from app.job_queue import JobQueue
from app.settings import ServerSettings
from app.storage.database import Database

REFRESH_SECONDS = 0.5
logger = logging.getLogger("cicerone")


class Services:
    def __init__(self, settings: ServerSettings) -> None:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.settings = settings
        self.token = settings.ensure_token()
        self.database = Database(settings.database)
        self.database.prepare()
        self.catalog = Catalog(self.database, settings.default_town)
        self.catalog.refresh_towns()
        self.catalog.refresh_serving()
        self.desk = Desk(self.database, self.catalog, self.token)
        self.jobs = JobQueue(settings.jobs_database)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        # Two loops, so that loading a large town does not hold up a policy swap.
        refreshes = (self.catalog.refresh_towns, self.catalog.refresh_serving)
        tasks = [asyncio.create_task(_keep_doing(refresh)) for refresh in refreshes]
        try:
            yield
        finally:
            for task in tasks:
                task.cancel()
            self.desk.close()
            self.jobs.close()
            self.database.engine.dispose()


async def _keep_doing(refresh: Callable[[], None]) -> None:
    """Other servers change the database too."""
    while True:
        await asyncio.sleep(REFRESH_SECONDS)
        try:
            await asyncio.to_thread(refresh)
        except Exception as error:
            logger.warning("Could not refresh from the database: %s", type(error).__name__)
