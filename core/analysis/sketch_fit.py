"""The best frontier through a drawing, over its whole sheet."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..data.design import prepare
from ..data.features import Feature
from ..data.sketch import Sketch
from ..errors import InputError
from ..settings import Settings
from ..training.problem import Problem
from .plane import Axis, feature_axis


class SketchFit(NamedTuple):
    axes: tuple[Axis, Axis]
    node_scores: Floats  # see plane.py
    classes: list[int]  # the model's, as places in the sketch's
    wrong: Bools  # for each point
    loss: float
    l2: float
    separated: bool


def sheet_axes(sketch: Sketch, degree: int = 1) -> tuple[Axis, Axis]:
    """They depend on the sheet and not on the points, so they stay still while one draws."""
    x, y = (
        feature_axis(Feature(name, 0, *ends), np.array(ends), degree)
        for name, ends in zip(sketch.features, sketch.bounds, strict=True)
    )
    return x, y


def fit_sketch(sketch: Sketch, chosen: Settings) -> SketchFit:
    """The likeliest model of every point, with the chosen features, degree and penalties."""
    if len({point.label for point in sketch.points}) < 2:
        raise InputError(
            "Now pick another class and add its points: a frontier needs two classes."
            if sketch.points
            else "Click on the sheet to add a point."
        )
    settings = Settings(
        target=sketch.target,
        features=[name for name in chosen.features or () if name in sketch.features]
        or sketch.features,
        test_share=0,
        **{name: getattr(chosen, name) for name in ("degree", "standardize", "l1", "l2")},
    )
    # Counting every point twice leaves the fit as it is, and lets a class begin with one point.
    table = sketch.dataset().table
    design = prepare(pd.concat([table, table], ignore_index=True), settings)
    problem = Problem.of(design, settings)
    objective, beta = problem.objective, problem.furthest
    x, y = sheet_axes(sketch, settings.degree)
    grid = (side.ravel() for side in np.meshgrid(x.nodes, y.nodes, indexing="ij"))
    nodes = design.encoder.encode(dict(zip(sketch.features, grid, strict=True)))
    scores = objective.scores(beta)
    return SketchFit(
        (x, y),
        objective.scores_of(nodes, beta).ravel(),
        [sketch.classes.index(name) for name in design.class_names],
        (objective.loss.predict(scores, 0.5) != objective.labels)[: len(table)],
        float(objective.loss.of_rows(scores, objective.targets).mean()),
        settings.l2,
        problem.separation is not None,
    )
