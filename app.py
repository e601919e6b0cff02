"""Logit Lab: `streamlit run app.py`."""

import streamlit as st

from pages.widgets.player.assets import routes
from pages.widgets.shell import Page

PAGES = (
    Page("train", "Train", ":material/play_circle:"),
    Page("compare", "Compare", ":material/sprint:"),
    Page("evaluate", "Evaluate", ":material/fact_check:"),
    Page("interpret", "Interpret", ":material/lightbulb:"),
    Page("data", "Data", ":material/table:"),
    Page("concepts", "Concepts", ":material/function:"),
)


def main() -> None:
    st.set_page_config(layout="wide", initial_sidebar_state=280)
    pages = [
        st.Page(page.run, title=page.title, icon=page.icon, url_path=page.name, default=not index)
        for index, page in enumerate(PAGES)
    ]
    st.navigation(pages, position="top").run()


app = st.App(main, routes=routes())
