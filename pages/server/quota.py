"""A bound on what all sessions' uploads hold together.

A closed tab's upload is kept in case it was only a sleeping laptop, so those make way first,
oldest first. An open tab never loses its table: the new file is refused instead.
"""

import gc
import threading
import time
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from logitlab.pages.state.cache import size_of
from logitlab.pages.state.results import own_data_bytes
from logitlab.pages.state.workspace import Workspace

FULL = "The server has no room for this file just now. Try a smaller one, or again in a while."


@dataclass
class _Tenant:
    session: str
    contents: tuple[int, ...] = ()  # what was weighed
    bytes: int = 0
    last_seen: float = 0.0


_tenants: WeakKeyDictionary[Workspace, _Tenant] = WeakKeyDictionary()
_lock = threading.Lock()


def check_in(work: Workspace) -> None:
    """Before a page is drawn: counts the session's upload, and turns away one that does not fit."""
    desk, context = st.session_state.get("desk"), get_script_run_ctx()
    if desk is None or context is None:
        return
    with _lock:
        tenant = _tenants.setdefault(work, _Tenant(context.session_id))
        tenant.last_seen = time.monotonic()
        contents = (desk.arrivals, id(desk.reading), id(desk.waiting))
        if contents == tenant.contents:
            return
        tenant.contents, tenant.bytes = contents, size_of(desk)
        if desk.waiting and not _make_room(tenant):
            desk.put(None)
            work.messages.append(FULL)
            tenant.bytes = size_of(desk)


def _make_room(newcomer: _Tenant) -> bool:
    server = runtime.get_instance()
    others = [tenant for tenant in _tenants.values() if tenant.bytes and tenant is not newcomer]
    away = [tenant for tenant in others if not server.is_active_session(tenant.session)]
    # One session alone is bounded by the limits on a file.
    excess = sum(tenant.bytes for tenant in others) - max(own_data_bytes() - newcomer.bytes, 0)
    if excess > sum(tenant.bytes for tenant in away):
        return False
    if excess > 0:
        gc.collect()  # those that made way before
    for tenant in sorted(away, key=lambda tenant: tenant.last_seen):
        if excess > 0:
            # This is Streamlit's one way to end a disconnected session from another thread.
            server.clear_user_info_for_session(tenant.session)
            excess, tenant.bytes = excess - tenant.bytes, 0
    return True
