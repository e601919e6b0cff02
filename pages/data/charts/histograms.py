"""A histogram of every feature by class. The grid is one chart: thirty subplots would be slow."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from logitlab.core.analysis.explore import Histogram, round_step
from logitlab.core.arrays import Floats
from logitlab.pages.charts.frames import with_unit
from logitlab.pages.charts.marks import Line, Mark
from logitlab.pages.charts.spec import Chart, Key
from logitlab.pages.charts.theme import axis, class_color, figure, literal

MAX_CELLS = 64
MAX_OVERLAID = 4  # more classes than this are stacked
LETTERS_ACROSS = 156  # how many fit in a row of the grid on a small projector
GUTTER = 0.05  # of a cell's width, on each side

Words = list[tuple[float, float, str]]


def grid_shape(count: int) -> tuple[int, int]:
    """Columns and rows."""
    columns = count if count <= 3 else min(math.ceil(math.sqrt(count)), 8)
    return columns, math.ceil(count / columns)


def histogram_grid(
    histograms: Sequence[Histogram], units: Mapping[str, str], keys: Sequence[Key]
) -> Chart:
    columns, rows = grid_shape(len(histograms))
    letters, line = LETTERS_ACROSS // columns, min(0.037 * max(rows, 1.5), 0.24)
    outlines: list[list[Floats]] = [[] for _ in histograms[0].counts]
    titles: Words = []
    ticks: Words = []
    floors = []
    for index, histogram in enumerate(histograms):
        left, top = index % columns + GUTTER, rows - index // columns
        width, floor = 1 - 2 * GUTTER, top - 1 + 1.15 * line
        for label, (x, y) in enumerate(_outlines(histogram)):
            outlines[label].append(np.array([left + width * x, floor + (1 - 2.2 * line) * y]))
        floors.append([[left, left + width, np.nan], [floor] * 3])
        name = literal(with_unit(histogram.name, units), letters - 2)
        titles.append((left + width / 2, top - line / 2, f"<b>{name}</b>"))
        ticks += [
            (left + width * at, floor - 0.45 * line, text)
            for at, text in _ticks(histogram, letters)
        ]
    marks: list[Mark] = []
    stacked = len(outlines) > MAX_OVERLAID
    for label, parts in enumerate(outlines):
        x, y = np.concatenate(parts, axis=1)
        color = class_color(label)
        marks.append(Line(x, y, color, fill=True, opacity=1 if stacked else 0.3))
        marks += [] if stacked else [Line(x, y, color, width=1.6 if columns <= 4 else 1.1)]
    x, y = np.concatenate(floors, axis=1)
    size = 14 if columns <= 4 else 12.5
    return Chart(
        name="histograms",
        title="Each feature by class",
        help="A bar's height is the share of that class's rows in its bin, so a rare class shows "
        "as well as a common one. The less the colours overlap, the more the feature tells.",
        figure=figure(
            axis("", (0, columns), visible=False),
            axis("", (0, rows), visible=False),
            _text(titles, "@ink", size),
            _text(ticks, "@muted", size - 1),
            margin={"l": 0, "r": 0, "t": 0, "b": 0},
        ),
        marks=[*marks, Line(x, y, "@muted", width=1)],
        keys=keys,
        note=f"Height: share of the class's rows{', stacked' if stacked else ''}",
    )


def _outlines(histogram: Histogram) -> list[tuple[Floats, Floats]]:
    """For each class, within the unit square. Categories get bars side by side."""
    classes, bins = histogram.counts.shape
    shares = histogram.counts / np.maximum(histogram.counts.sum(axis=1, keepdims=True), 1)
    stacks = np.cumsum(np.pad(shares, ((1, 0), (0, 0))), axis=0)
    heights, outlines = shares / (shares.max() or 1), []
    for label, height in enumerate(heights):
        if classes > MAX_OVERLAID:
            below, above = np.repeat(stacks[label : label + 2] / (stacks.max() or 1), 2, axis=1)
            x = np.repeat(np.arange(bins + 1), 2)[1:-1]
            x, y = np.append(x, x[::-1]), np.append(above, below[::-1])
        elif histogram.levels:
            sides = 0.12 + 0.76 * (label + np.array([0, 0, 1, 1])) / classes
            x, y = (
                (np.arange(bins)[:, None] + sides).ravel(),
                np.outer(height, [0, 1, 1, 0]).ravel(),
            )
        else:
            x, y = np.repeat(np.arange(bins + 1), 2), np.pad(np.repeat(height, 2), 1)
        outlines.append((np.append(x / bins, np.nan), np.append(y, np.nan)))
    return outlines


def _ticks(histogram: Histogram, letters: int) -> list[tuple[float, str]]:
    """As many ticks as fit, each with its position from 0 to 1."""
    if levels := histogram.levels:
        stride = math.ceil(len(levels) / max(letters // 4, 1))
        room = max(int(0.9 * letters * stride / len(levels)), 3)
        indices = range(0, len(levels), stride)
        return [((at + 0.5) / len(levels), literal(levels[at], room)) for at in indices]
    low, high = histogram.edges[[0, -1]].tolist()
    if not high > low:
        return []
    step = round_step((high - low) / min(max(letters / 9, 2.5), 6))
    step = max(step, 1) if low % 1 == 0.5 and histogram.edges[1] == low + 1 else step
    values = step * np.arange(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    texts = [f"{value:,.12g}".replace("-", "−") for value in values.tolist()]
    stride = math.ceil(sum(len(text) + 2 for text in texts) / letters) or 1
    indices = ((values - low) / (high - low)).tolist()
    return list(zip(indices, texts, strict=True))[::stride]


def _text(words: Words, color: str, size: float) -> dict[str, Any]:
    x, y, text = (list(part) for part in zip(*words, strict=True)) if words else ([], [], [])
    style = {"textfont": {"color": color, "size": size}, "hoverinfo": "skip", "cliponaxis": False}
    return {"type": "scatter", "mode": "text", "x": x, "y": y, "text": text} | style
