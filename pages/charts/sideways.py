"""Turns a chart on its side when its categories are too long to stand along the bottom."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .marks import Dots, Line, Mark
from .spec import Chart

MAX_LETTERS_ACROSS = 48
_SWAPPED = {"x": "y", "y": "x", "error_x": "error_y", "error_y": "error_x"}


def are_long(levels: Sequence[str], room: int = MAX_LETTERS_ACROSS) -> bool:
    """Whether they would take more than `room` letters, side by side at equal widths."""
    longest = max(map(len, levels), default=0)
    return longest > 3 and len(levels) * (longest + 1) > room


def turned_if_long(chart: Chart) -> Chart:
    """For a chart of points, bars, lines and dots. The first category goes to the top."""
    layout = chart.figure["layout"]
    if not are_long(layout["xaxis"].get("ticktext", ())):
        return chart
    rows = layout["xaxis"] | {"range": layout["xaxis"]["range"][::-1], "ticklabelstandoff": 4}
    figure = {
        "data": [_turned_trace(trace) for trace in chart.figure["data"]],
        "layout": layout | {"xaxis": layout["yaxis"], "yaxis": rows},
    }
    return replace(chart, figure=figure, marks=[_turned_mark(mark) for mark in chart.marks])


def _turned_trace(trace: dict[str, Any]) -> dict[str, Any]:
    turned = {_SWAPPED.get(key, key): value for key, value in trace.items()}
    return turned | {"orientation": "h"} if trace["type"] == "bar" else turned


def _turned_mark(mark: Mark) -> Mark:
    assert isinstance(mark, Line | Dots)
    return replace(mark, x=mark.y, y=mark.x)
