"""Settings follow their table: what a new target, rule or reading leaves of the user's choices."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..errors import InputError
from ..settings import Settings
from .columns import is_numeric
from .labels import MISSING, indices_among, read_labels
from .proposal import Proposal, propose
from .target import read_target


def with_target(table: pd.DataFrame, settings: Settings, target: str) -> Settings:
    """The settings for another target. Features that the user picked stay; the rest is proposed."""
    proposal, features = propose(table, target), settings.features
    if features is not None:
        picked = [name for name in features if name != target]
        untouched = set(features) == set(propose(table, settings.target).features)
        features = picked if picked and not untouched else proposal.features
    return _with_classes_of(proposal, table, settings.but(features=features))


def _with_classes_of(proposal: Proposal, table: pd.DataFrame, settings: Settings) -> Settings:
    moved = with_rule(table, settings.but(target=proposal.target), cut=proposal.cut)
    return moved.but(positive=proposal.positive)


def with_rule(
    table: pd.DataFrame,
    settings: Settings,
    one_vs_rest: Sequence[Any] = (),
    cut: float | None = None,
) -> Settings:
    """The settings for another way to make classes, without what was chosen for the old classes."""
    forgotten = {"positive": None, "reference_class": None, "start": None, "threshold": 0.5}
    if not isinstance(settings.class_weight, str):
        forgotten["class_weight"] = None
    return fitted_to(table, settings.but(one_vs_rest=one_vs_rest, cut=cut, **forgotten))


def carried_over(table: pd.DataFrame, settings: Settings, proposed: Settings) -> Settings:
    """The settings for a table read afresh. `proposed` is what the earlier reading began with."""
    proposal = propose(table, settings.target if settings.target in table.columns else None)
    kept = [name for name in settings.features or () if name in table and name != proposal.target]
    if settings.features == proposed.features or not kept:
        kept = list(proposal.features)
    if proposal.target != settings.target:
        return _with_classes_of(proposal, table, settings.but(features=kept))
    if settings.positive == proposed.positive and settings.target == proposed.target:
        is_plain = not settings.one_vs_rest and settings.cut is None
        settings = settings.but(positive=proposal.positive if is_plain else None)
    start = settings.start if tuple(kept) == settings.features else None
    return fitted_to(table, settings.but(features=kept, start=start))


def fitted_to(table: pd.DataFrame, settings: Settings) -> Settings:
    """The settings without any column, level or class that the table lacks, its target apart."""

    def present(names: Sequence[str]) -> list[str]:
        return [name for name in names if name in table.columns and name != settings.target]

    def features(names: Sequence[str]) -> list[str]:
        return [n for n in present(names) if settings.features is None or n in settings.features]

    def held(name: str, values: Sequence[Any]) -> list[Any]:
        return _among(read_labels(table[name], ignore_case=False).values, values) if values else []

    scaled, levels = settings.standardize, dict(settings.reference_levels)
    categorical, transforms = present(settings.categorical), dict(settings.transforms)
    settings = settings.but(
        features=None if settings.features is None else present(settings.features),
        categorical=categorical,
        transforms={
            name: transforms[name]
            for name in features(list(transforms))
            if name not in categorical and is_numeric(table[name])
        },
        interactions=[pair for pair in settings.interactions if len(features(pair)) == 2],
        standardize=scaled if isinstance(scaled, bool) else present(scaled) or True,
        reference_levels={
            name: levels[name]
            for name in present(list(levels))
            if (name in categorical or not is_numeric(table[name])) and held(name, [levels[name]])
        },
        one_vs_rest=held(settings.target, settings.one_vs_rest),
        cut=settings.cut if is_numeric(table[settings.target]) else None,
    )
    try:
        classes = read_target(table[settings.target], settings).values
    except InputError:
        classes = ()
    named = {name: getattr(settings, name) for name in ("positive", "reference_class")}
    gone = {name: None for name, value in named.items() if not _among(classes, [value])}
    if settings.class_weight and not isinstance(settings.class_weight, str):
        weights = dict(settings.class_weight)
        settings = settings.but(
            class_weight={n: weights[n] for n in _among(classes, list(weights))}
        )
    return settings.but(**gone, loss="cross_entropy" if len(classes) > 2 else settings.loss)


def _among(values: Sequence[Any], wanted: Sequence[Any]) -> list[Any]:
    indices = indices_among(values, wanted)
    return [value for value, index in zip(wanted, indices, strict=True) if index != MISSING]
