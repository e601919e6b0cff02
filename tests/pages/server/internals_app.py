"""The app, with a route that reports what its uses of Streamlit's internals have achieved."""

import gc
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import JSONResponse
from starlette.routing import Route

sys.path.insert(0, str(Path(__file__).parents[3]))

from app import lifespan, main, routes, static_from_memory
from logitlab.pages.server import sessions

events = {"files_spooled": 0, "static_reads": 0, "outside_contacts": 0}


def audit(event, arguments):
    if event == "open" and "/static/js/" in str(arguments[0]):
        events["static_reads"] += 1
    elif event in ("socket.connect", "socket.getaddrinfo") and "localhost" not in str(arguments):
        events["outside_contacts"] += 1
        raise OSError("This test's server contacts nobody.")


def rollover(file, original=tempfile.SpooledTemporaryFile.rollover):
    events["files_spooled"] += 1
    original(file)


sys.addaudithook(audit)
tempfile.SpooledTemporaryFile.rollover = rollover


async def report(request):
    no_delay = []
    for found in gc.get_objects():
        if type(found) is socket.socket and found.family != socket.AF_UNIX:
            with suppress(OSError):  # closed, or listening
                found.getpeername()
                no_delay.append(bool(found.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
    return JSONResponse(
        events
        | {
            "no_delay": no_delay,
            "files_held": sum(
                map(len, st.runtime.get_instance()._uploaded_file_mgr.file_storage.values())
            ),
            "upload_mb": st.get_option("server.maxUploadSize"),
            "tabs_with_files": sum(bool(tab.files) for tab in sessions.store()._tabs.values()),
        }
    )


app = st.App(
    main,
    routes=[*routes(), Route("/report", report)],
    middleware=[Middleware(static_from_memory)],
    lifespan=lifespan,
)
