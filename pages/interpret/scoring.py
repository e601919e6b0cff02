"""A second file, scored by the run. The file and its predictions stay in the session."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from logitlab.core import InputError, Run
from logitlab.core.analysis import scoring
from logitlab.core.analysis.thresholds import threshold_of
from logitlab.core.data.labels import listing
from logitlab.core.data.reading import Question, ReadOptions
from logitlab.core.data.reading.alike import options_like
from logitlab.core.data.reading.words import read_options
from logitlab.core.limits import limits
from logitlab.pages.charts.subject import positive_words, rows_words, run_words
from logitlab.pages.data.reading import reading_controls, reading_summary
from logitlab.pages.server.uploads import claim
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import progress
from logitlab.pages.widgets.downloads import csv_button
from logitlab.pages.widgets.sidebar import section
from logitlab.pages.widgets.text import plain

MOST_LISTED = 1000
_HELD, _ARRIVALS = "file to score", "files to score"


@dataclass
class _Held:
    name: str
    data: bytes
    changes: dict[str, Any] = field(default_factory=dict)  # the user's own ReadOptions
    scored: tuple[Hashable, scoring.ScoredFile] | None = None  # with what it was made from


def score_file(work: Workspace, run: Run) -> None:
    names = [feature.name for feature in run.design.encoder.features]
    facts = [work.dataset.title, run_words(run), f"learnt from {rows_words(run, ['train'])}"]
    if run.objective.classes > 2:
        facts.append("each row gets its likeliest class")
    elif run.objective.loss.has_probabilities:
        facts.append(f"{positive_words(run)}, above a threshold of {threshold_of(run):g}")
    else:
        facts.append(positive_words(run))
    st.markdown(plain(" · ".join(facts)))
    _uploader(f"A table to score, with the column{'s' * (len(names) > 1)} {listing(names)}")
    if not (held := st.session_state.get(_HELD)):
        return
    first = read_options(work.reading if work.source.dataset == "upload" else "")
    options, reading = replace(options_like(run.design.encoder, first), **held.changes), None
    try:
        scored = _scored(work, run, held, options)
        reading = scored.reading
        _show(held, scored)
    except Question as question:
        _ask(work, held, question)
    except InputError as error:
        st.error(f"**{plain(held.name)}**: {plain(error)}", icon=":material/error:")

    def apply(new: ReadOptions) -> None:
        held.changes |= {name: v for name, v in vars(new).items() if v != getattr(options, name)}

    section("Change how this file is read", lambda: reading_controls(options, reading, apply))
    st.button(
        "Forget this file", type="tertiary", on_click=st.session_state.pop, args=(_HELD, None)
    )


def _uploader(label: str) -> None:
    key = f"score-file-{st.session_state.setdefault(_ARRIVALS, 0)}"

    def take() -> None:
        if file := claim(key):
            st.session_state[_HELD] = _Held(*file)
            st.session_state[_ARRIVALS] += 1

    st.file_uploader(
        plain(label),
        key=key,
        on_change=take,
        max_upload_size=limits().file_mb,
        help="CSV, text, Excel or Parquet. Only this browser tab can see it. It is never saved.",
    )


def _scored(work: Workspace, run: Run, held: _Held, options: ReadOptions) -> scoring.ScoredFile:
    # The number of jumps tells one upload from the next.
    key = (options, work.source, work.jumps, run.settings)
    if not held.scored or held.scored[0] != key:
        progress.tell("Scoring the file", 0.1, at_once=len(held.data) > 2**20)
        held.scored = key, scoring.score_file(held.data, options, run)
    return held.scored[1]


def _ask(work: Workspace, held: _Held, question: Question) -> None:
    option = question.option  # the error itself holds whole tables in its traceback

    def answer(choice: Any) -> None:
        with work.reporting():
            held.changes[option] = choice

    st.warning(f"**{plain(held.name)}**: {plain(question)}", icon=":material/help:")
    with st.container(horizontal=True):
        for choice, label in question.choices.items():
            st.button(plain(label), f"score-answer-{choice}", on_click=answer, args=(choice,))


def _show(held: _Held, scored: scoring.ScoredFile) -> None:
    table = scored.table
    cut = f" The first {MOST_LISTED:,} are listed." if len(table) > MOST_LISTED else ""
    with st.container(horizontal=True, vertical_alignment="center"):
        csv_button("Predictions", "predictions.csv", lambda: table)
        st.markdown(f"**{plain(held.name)}**: {scored.summary}.{cut}")
    for note in scored.notes[:20]:
        st.info(plain(note), icon=":material/info:")
    st.dataframe(table.head(MOST_LISTED), hide_index=True, placeholder="")
    st.caption(plain(reading_summary(scored.reading)))
