"""Logit Lab: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from logitlab.pages.server import process
from logitlab.pages.server import quota as room
from logitlab.pages.server import scheduler as turns
from logitlab.pages.server.static import plotly_first, routes, static_from_memory
from logitlab.pages.server.uploads import custody
from logitlab.pages.state.workspace import workspace
from logitlab.pages.widgets.logo import ICON, WORDMARK
from logitlab.pages.widgets.navigation import HOME, PAGES
from logitlab.pages.widgets.shell import surround


def main() -> None:
    with turns.taken():
        st.set_page_config(layout="wide", initial_sidebar_state=280)
        chosen = st.navigation([page.entry() for page in PAGES.values()], position="top")
        st.set_page_config(page_title=f"{chosen.title} · Logit Lab", page_icon=ICON)
        st.logo(WORDMARK, icon_image=ICON)
        room.check_in(workspace())
        surround(PAGES[chosen.url_path or HOME], chosen.run)
    process.warm_up()


process.prepare()
app = st.App(
    main,
    routes=routes(),
    middleware=[Middleware(static_from_memory), Middleware(plotly_first)],
    lifespan=custody,
)
