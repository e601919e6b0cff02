"""The server's care of uploads: one size limit, nothing on disk, nothing kept past a session."""

import asyncio
import gc
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import config, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState
from streamlit.typing import UploadedFile

from logitlab.core.limits import limits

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


def claim(key: str) -> tuple[str, bytes] | None:
    """An uploader's file name and bytes, which Streamlit would otherwise hold until the end."""
    # A quick click sends the uploader's state again, and then its file is already claimed.
    if not isinstance(file := st.session_state.get(key), UploadedFile):
        return None
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[attr-defined]
    data = file.getvalue()
    file.truncate(0)  # the widget's value lingers until a rerun has ended
    return file.name, data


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
