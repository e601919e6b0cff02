"""Which rows of a user's own table a view draws or lists one by one.

Every other panel holds only summaries. tests/pages/publishing/test_rows.py lists those, so that
a new panel has to be put on one side or the other.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from logitlab.core.analysis.correlation import correlate
from logitlab.core.analysis.explore import scatter
from logitlab.core.analysis.microscope import ROWS_WORKED
from logitlab.core.analysis.sample import drawn_rows
from logitlab.core.data.design import Design
from logitlab.core.data.labels import counted
from logitlab.core.training.stepping import Position
from logitlab.pages.compare.racers import racers_of
from logitlab.pages.data.drawing import on_sheet
from logitlab.pages.data.profiles import profile_of
from logitlab.pages.interpret import views as interpret
from logitlab.pages.interpret.charts.influence import MAX_LISTED
from logitlab.pages.interpret.charts.residuals import PLOTS
from logitlab.pages.interpret.chosen_row import chosen_row, points_of, read_row
from logitlab.pages.state.context import Context
from logitlab.pages.train.charts.spotlight import MAX_HIGHLIGHTED

MAX_RANGES = 12
SUMMARIES = "its name, the names of columns and categories, ranges, counts and fitted figures"


class HeldRows(NamedTuple):
    table: str
    total: int
    rows: frozenset[int]  # counted from 0
    columns: tuple[str, ...]  # whose values, or scores worked out from them, are there


Found = tuple[ArrayLike, Iterable[str]]  # rows and features
Reader = Callable[[Context, Collection[Position]], Found]


def _features(design: Design) -> list[str]:
    return [feature.name for feature in design.encoder.features]


def _updated_rows(context: Context, steps: Collection[Position], most: int) -> list[int]:
    """The first rows of each of those updates. One on all the rows has none to highlight."""
    run, found = context.run(), set()
    stepper, rows = run.stepper(), run.design.train.rows
    for step in sorted(steps):
        if stepper.solver_at(step.epoch).stochastic:
            found |= {*rows[stepper.rows_of(step)[:most]].tolist()}
        elif most == ROWS_WORKED:
            found |= {*rows[:most].tolist()}
    return sorted(found)


def _train_points(context: Context, steps: Collection[Position]) -> Found:
    design = context.run().design
    lit = (
        _updated_rows(context, steps, MAX_HIGHLIGHTED) if context.params.flag("microscope") else []
    )
    return [*drawn_rows(design).rows, *lit], _features(design)


def _microscope(context: Context, steps: Collection[Position]) -> Found:
    return _updated_rows(context, steps, ROWS_WORKED), _features(context.run().design)


def _race_points(context: Context, steps: Collection[Position]) -> Found:
    design = context.results.design(next(iter(racers_of(context).settings.values())))
    return drawn_rows(design).rows, _features(design)


def _curve_points(context: Context, steps: Collection[Position]) -> Found:
    design = interpret.inference_of(context).design
    return drawn_rows(design).rows, filter(None, interpret.curve_axes(context))


def _chosen_row(context: Context, steps: Collection[Position]) -> Found:
    fit = interpret.inference_of(context)
    return [chosen_row(context, fit, *read_row(context)).position], _features(fit.design)


def _listed_row(context: Context, steps: Collection[Position]) -> Found:
    return _chosen_row(context, steps)[0], map(str, context.dataset.table.columns[:MAX_LISTED])


def _residuals(context: Context, steps: Collection[Position]) -> Found:
    points = points_of(context, interpret.inference_of(context))
    chosen, features = _chosen_row(context, steps)
    return np.append(points.table["row"].to_numpy()[points.drawn] - 1, chosen), features


def _pair(context: Context, steps: Collection[Position]) -> Found:
    profile = profile_of(context)[0]
    names = [context.params.options[word].value for word in ("x", "y")]
    return profile.rows[scatter(profile, *names).drawn], names


def _components(context: Context, steps: Collection[Position]) -> Found:
    profile, scope = profile_of(context)
    found = scope.get("correlation", lambda: correlate(profile))
    return profile.rows[found.drawn], profile.features


def _sheet(context: Context, steps: Collection[Position]) -> Found:
    """An upload is on the sheet too, if it has the shape of a drawing."""
    sketch = on_sheet(context)[0].sketch
    return np.arange(len(context.dataset.table) if sketch.points else 0), sketch.features


READERS: dict[tuple[str, str], Reader] = {
    ("train", "frontier"): _train_points,
    ("train", "sigmoid"): _train_points,
    ("train", "microscope"): _microscope,
    ("compare", "frontier"): _race_points,
    ("interpret", "curve"): _curve_points,
    **{("interpret", name): _residuals for name in PLOTS},
    ("interpret", "row"): _listed_row,
    ("interpret", "without"): _chosen_row,
    ("data", "pair"): _pair,
    ("data", "components"): _components,
    ("data", "sheet"): _sheet,
}


def held_rows(
    context: Context, panels: Iterable[str], steps: Collection[Position]
) -> list[HeldRows]:
    """Nothing for built-in data. `steps` are all those that have a frame."""
    if not context.own:
        return []
    dataset, settings = context.dataset, context.settings
    by_columns: dict[tuple[str, ...], set[int]] = {(): set()}
    for read in dict.fromkeys(filter(None, (READERS.get((context.link.page, p)) for p in panels))):
        rows, features = read(context, steps)
        named = {*features, settings.target, settings.count_column}
        columns = tuple(str(name) for name in dataset.table.columns if name in named)
        by_columns.setdefault(columns, set()).update(np.asarray(rows).tolist())
    return [
        HeldRows(dataset.title, len(dataset.table), frozenset(rows), columns)
        for columns, rows in by_columns.items()
    ]


def disclosure(by_scene: Mapping[int, Sequence[HeldRows]]) -> list[str]:
    """Sentences of plain text that say what a file holds of the user's tables."""
    tables: dict[tuple[str, int], dict[HeldRows, dict[int, None]]] = {}
    for scene, found in by_scene.items():
        for held in found:
            tables.setdefault((held.table, held.total), {}).setdefault(held, {})[scene] = None
    lines = []
    for (name, total), places in tables.items():
        count = len(frozenset().union(*(held.rows for held in places)))
        if not count:
            lines.append(f"The file holds no row of “{name}”, only {SUMMARIES}.")
            continue
        share = f"all {total:,}" if count == total else f"{count:,} of the {total:,}"
        lines.append(
            f"The file holds {share} rows of “{name}”, which anyone who has it can read. "
            f"It also holds {SUMMARIES}."
        )
        lines += [
            f"Scene{'s' * (len(scenes) > 1)} {', '.join(map(str, scenes))}: "
            f"{counted(len(held.rows), 'row')} ({row_ranges(held.rows)}), with values or scores "
            f"from {', '.join(held.columns)}."
            for held, scenes in places.items()
            if held.rows
        ]
    return lines or ["The file holds no data of your own."]


def row_ranges(rows: Collection[int], most: int = MAX_RANGES) -> str:
    """Such as "1–4, 7", counted from 1 without the header."""
    numbers = np.array(sorted(rows)) + 1
    runs = np.split(numbers, np.flatnonzero(np.diff(numbers) > 1) + 1)
    texts = [f"{run[0]}–{run[-1]}" if len(run) > 1 else f"{run[0]}" for run in runs[:most]]
    rest = sum(map(len, runs[most:]))
    return ", ".join(texts) + bool(rest) * f" and {rest:,} more, up to {numbers[-1]}"
