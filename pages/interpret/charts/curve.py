"""The probability along one feature, with its confidence band."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from logitlab.core import Dataset, Run
from logitlab.core.analysis.effects import overlapping_case
from logitlab.core.analysis.inference import Inference
from logitlab.core.analysis.sample import drawn_rows
from logitlab.core.data.labels import label_text
from logitlab.pages.charts.frames import class_titles, with_unit
from logitlab.pages.charts.groups import share_points
from logitlab.pages.charts.marks import Line, Mark
from logitlab.pages.charts.markup import percent
from logitlab.pages.charts.spec import Chart, Key, PlayerSpec
from logitlab.pages.charts.subject import positive_name, positive_words
from logitlab.pages.charts.theme import axis, class_color, class_points, figure, padded, shorten

from .notices import fit_html, run_outcome_html

MAX_CURVES = 10


def curve_spec(dataset: Dataset, inference: Inference, run: Run, name: str) -> PlayerSpec:
    design, titles = inference.design, class_titles(run)
    feature, sample = design.encoder.feature(name), drawn_rows(design)
    others = [k for k in range(len(titles)) if k != run.positive and 2 < len(titles) <= MAX_CURVES]
    jitter = np.random.default_rng(0).uniform(-1, 1, (2, len(sample.rows)))
    x = design.values_of(name, sample.rows) + (0.25 * jitter[0] if feature.levels else 0)
    y = np.where(sample.labels == run.positive, 1.06, -0.06) + 0.035 * jitter[1]
    if sample.counts is None:
        traces = class_points(x, y, sample.labels)
    else:
        traces = [share_points(x, sample, run.positive)]
    marks: list[Mark] = []
    keys, case = [], overlapping_case(inference, name)
    for label in [*others, run.positive]:
        curve, leads = inference.curve(name, label, case), label == run.positive
        color = class_color(label)
        traces.append(_trace(curve, color, leads, bool(feature.levels)))
        keys.append(Key(shorten(titles[label], 24), color))
        if not feature.levels and (leads or len(titles) <= 4):
            marks += _bands(curve, color)
    across = axis(with_unit(name, dataset.units), padded([feature.low, feature.high], 0.02))
    if feature.levels:
        levels = [label_text(level) for level in feature.levels]
        across = axis(name, (-0.5, len(levels) - 0.5), levels=levels)
    title = "probability" if others else f"P({positive_name(run)})"
    chart = Chart(
        name="curve",
        title=f"Probability by {shorten(name)}",
        help="The model's probability as this one feature varies. The confidence band shows how "
        "well the rows pin the curve down, not how much single rows vary. "
        + (
            "Each disc is a group, at its share of positives."
            if design.has_counts
            else "Positive rows are drawn above the chart, and the others below it."
        ),
        figure=figure(
            across, axis(title, (-0.12, 1.12), tickvals=[0, 0.25, 0.5, 0.75, 1]), *traces
        ),
        marks=marks,
        keys=keys,
        note=_note(inference, curve, name, case),
    )
    return PlayerSpec(
        [chart],
        headline_html=fit_html(dataset.title, inference, run, positive_words(run)),
        footer_html=run_outcome_html(
            inference, run, "The curve is the fit on all rows, not this run."
        ),
    )


def _note(inference: Inference, curve: pd.DataFrame, name: str, case: Mapping[str, Any]) -> str:
    encoder, intervals = inference.design.encoder, int(curve["low"].count())
    has_levels = bool(encoder.feature(name).levels)
    # A band needs two points.
    kind = "bars" if has_levels and intervals else "band" if intervals > 1 else ""
    notes = [f"{kind}: 95% confidence"] if kind else []
    if inference.separation and intervals < len(curve):
        notes.append(
            "no finite estimate where that is missing"
            if kind
            else "no finite estimate: a steeper curve always fits better"
        )
    notes += [f"{shorten(held, 20)} held at {label_text(value)}" for held, value in case.items()]
    if len(encoder.features) > 1 + len(case):
        notes.append("the other features at their mean or commonest level")
    return "; ".join(notes)


def _bands(curve: pd.DataFrame, color: str) -> list[Mark]:
    """A filled shape for each stretch of the curve that has an interval."""
    lacks_interval = curve["low"].isna()
    return [
        Line(
            np.append(part["value"], part["value"][::-1]),
            np.append(part["low"], part["high"][::-1]),
            color,
            opacity=0.18,
            fill=True,
        )
        for _, part in curve[~lacks_interval].groupby(lacks_interval.cumsum())
    ]


def _trace(curve: pd.DataFrame, color: str, leads: bool, has_levels: bool) -> dict[str, Any]:
    p, low, high = (curve[name].to_numpy() for name in ("probability", "low", "high"))
    tips = [
        percent(mid) + ("" if np.isnan(least) else f" ({percent(least)} to {percent(most)})")
        for mid, least, most in zip(p.tolist(), low.tolist(), high.tolist(), strict=True)
    ]
    trace = {"type": "scatter", "y": p, "text": tips, "hoverinfo": "x+text"}
    if not has_levels:
        line = {"color": color, "width": 4 if leads else 2}
        return trace | {"mode": "lines", "x": curve["value"].to_numpy(), "line": line}
    bars = {"array": high - p, "arrayminus": p - low, "color": color, "thickness": 2.5}
    return trace | {
        "mode": "markers",
        "x": np.arange(len(p)),
        "marker": {"size": 16 if leads else 10, "color": color},
        "error_y": bars | {"visible": bool(np.isfinite(low).any())},
    }
