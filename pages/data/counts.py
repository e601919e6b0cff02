"""The controls that say whether a row is one individual or a count of several."""

import streamlit as st

from logitlab.core import InputError
from logitlab.core.data.choices import likeliest_counts, with_counts
from logitlab.core.data.columns import is_numeric
from logitlab.core.data.count_detection import Counts
from logitlab.core.data.counts import count_keyword
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls

LAYOUTS = {
    "": "One individual",
    "frequency": "Several alike, with a count",
    "trials": "Successes out of trials",
    "failures": "Successes and failures",
}
COLUMNS = {
    "frequency": ("Count", "How many individuals each row stands for."),
    "trials": ("Trials", "The size of each group. The target counts its successes."),
    "failures": ("Failures", "Each group's failures. The target counts its successes."),
}


def count_controls(work: Workspace) -> None:
    table, settings = work.dataset.table, work.settings
    keyword = count_keyword(settings) or ""
    numbers = [
        name for name in table.columns if name != settings.target and is_numeric(table[name])
    ]
    if not numbers:
        return

    def apply(counts: Counts | None) -> None:
        work.change(**vars(with_counts(table, work.settings, counts)))

    def switch(new: str) -> None:
        if new in ("trials", "failures") and not is_numeric(table[work.settings.target]):
            raise InputError("First choose as the target the column that counts the successes.")
        apply(likeliest_counts(table, work.settings, new, numbers) if new else None)

    with st.container(horizontal=True):
        controls.select(
            "Each row is",
            LAYOUTS,
            keyword,
            switch,
            help="A table of counts is fitted as if it were written out, with a row for each "
            "individual.",
        )
        if keyword:
            label, help_text = COLUMNS[keyword]
            controls.select(
                label,
                numbers,
                settings.count_column,
                lambda name: apply(Counts(keyword, name)),
                help=help_text,
            )
