"""The server's care of uploads: one size limit, nothing on disk, nothing kept past a session."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser
from streamlit import config, runtime

from core.limits import limits

LONGEST_SWEEP_SECONDS = 60


@asynccontextmanager
async def custody(app: object) -> AsyncIterator[None]:
    """The app's lifespan."""
    megabytes = limits().file_mb
    config.set_option("server.maxUploadSize", megabytes)
    # Past this size Starlette would move an arriving file to disk. Streamlit refuses it earlier.
    MultiPartParser.spool_max_size = (megabytes + 2) * 2**20
    sweeper = asyncio.create_task(_sweep())
    try:
        yield
    finally:
        sweeper.cancel()


async def _sweep() -> None:
    """Left alone, Streamlit drops an expired session only when another one disconnects."""
    pause = min(max(config.get_option("server.disconnectedSessionTTL"), 1), LONGEST_SWEEP_SECONDS)
    before: set[str] = set()
    while True:
        await asyncio.sleep(pause)
        # Listing them is what drops the expired ones.
        now = {info.session.id for info in runtime.get_instance()._session_mgr.list_sessions()}
        if before - now:
            gc.collect()
        before = now
