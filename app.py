"""Logit Lab: `streamlit run app.py`."""

import streamlit as st
from starlette.middleware import Middleware

from pages.widgets import process, room, turns
from pages.widgets.custody import custody
from pages.widgets.logo import ICON, WORDMARK
from pages.widgets.navigation import HOME, PAGES
from pages.widgets.player.assets import plotly_first, routes, static_from_memory
from pages.widgets.shell import surround
from pages.widgets.workspace import workspace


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
