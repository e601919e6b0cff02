"""The server's care of uploads: one size limit, nothing on disk, nothing kept past a session."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.state import SessionState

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
    known: dict[str, AppSession] = {}
    while True:
        await asyncio.sleep(pause)
        if _empty_ended(known):
            gc.collect()


def _empty_ended(known: dict[str, AppSession]) -> bool:
    """Whether any had ended. Streamlit's own loop holds on to the last session that it served."""
    # Listing them is what drops the expired ones.
    infos = runtime.get_instance()._session_mgr.list_sessions()
    live = {info.session.id: info.session for info in infos}
    ended = [session for session in known.values() if session.id not in live]
    for session in ended:
        session.shutdown()
        session._session_state = SessionState()
        session._fragment_storage.clear()
    known.clear()
    known.update(live)
    return bool(ended)
