"""Logit Lab: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware
from starlette.routing import WebSocketRoute

from logitlab.pages.server import process, scheduler
from logitlab.pages.server.lifespan import lifespan
from logitlab.pages.server.previews import serve_previews
from logitlab.pages.server.static import base_path, preload_scripts, routes, static_from_memory
from logitlab.pages.widgets.shell import render_shell


def main() -> None:
    with scheduler.turn():
        render_shell()
    process.warm_up()


app = st.App(
    main,
    routes=[*routes(), WebSocketRoute(f"{base_path()}/previews", serve_previews)],
    middleware=[Middleware(static_from_memory), Middleware(preload_scripts)],
    lifespan=lifespan,
)
