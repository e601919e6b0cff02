"""Settings follow their table: what a new target, rule or reading leaves of the user's choices."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from ..errors import InputError
from ..settings import Settings
from .columns import is_numeric, left_out_columns
from .count_detection import Counts, count_keywords, detect_counts, holds_counts
from .counts import count_keyword, read_counts, read_individuals
from .labels import MISSING, indices_among, read_labels
from .proposal import Proposal, propose, propose_with


def with_target(table: pd.DataFrame, settings: Settings, target: str) -> Settings:
    """The settings for another target. Features that the user picked stay; the rest is proposed."""
    counts = _counts_in(settings)
    if not counts or not _suits(table, target, counts):
        guess = propose(table, target).counts
        # A frequency column would have been seen before, so the user has turned it down.
        counts = guess if guess and guess.successes else None
    return _moved_to(propose_with(table, target, counts), table, settings)


def with_counts(table: pd.DataFrame, settings: Settings, counts: Counts | None) -> Settings:
    """The settings for other columns of counts, or for none."""
    moved = _moved_to(propose_with(table, settings.target, counts), table, settings)
    if settings.counts_successes or moved.counts_successes:
        return moved
    return fitted_to(
        table, settings.but(**count_keywords(counts), features=moved.features, start=None)
    )


def likeliest_counts(
    table: pd.DataFrame, settings: Settings, keyword: str, names: Sequence[str]
) -> Counts:
    """Which of the columns `names` to offer first as the frequency, trials or failures."""
    guess = detect_counts(table, left_out_columns(table))
    known = (settings.count_column, guess.column if guess else None)
    options = [Counts(keyword, name) for name in reversed(names)]
    return max(options, key=lambda c: (_suits(table, settings.target, c), c.column in known))


def _counts_in(settings: Settings) -> Counts | None:
    keyword = count_keyword(settings)
    return Counts(keyword, getattr(settings, keyword)) if keyword else None


def _suits(table: pd.DataFrame, target: str, counts: Counts) -> bool:
    """Whether these are valid counts for this target. A target of 0 and 1 holds classes."""
    try:
        read_counts(table, Settings(target=target, **count_keywords(counts)))
    except InputError:
        return False
    return counts.keyword == "frequency" or holds_counts(table[target])


def _moved_to(proposal: Proposal, table: pd.DataFrame, settings: Settings) -> Settings:
    features = settings.features
    if features is not None:
        taken = (proposal.target, proposal.settings().count_column)
        picked = [name for name in features if name not in taken]
        before = propose_with(table, settings.target, _counts_in(settings))
        features = picked if picked and set(features) != set(before.features) else proposal.features
    return _with_classes_of(proposal, table, settings.but(features=features))


def _with_classes_of(proposal: Proposal, table: pd.DataFrame, settings: Settings) -> Settings:
    counts = count_keywords(proposal.counts)
    moved = settings.but(target=proposal.target, one_vs_rest=(), cut=None, **counts)
    return with_rule(table, moved, cut=proposal.cut).but(positive=proposal.positive)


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
    counts = _counts_in(settings)
    if settings.target not in table.columns:
        proposal = propose(table)
    elif counts and counts.column not in table.columns:
        proposal = propose(table, settings.target)
    else:
        proposal = propose_with(table, settings.target, counts)
    kept = [name for name in settings.features or () if name in table and name != proposal.target]
    if settings.features == proposed.features or not kept:
        kept = list(proposal.features)
    if (proposal.target, proposal.settings().count_column) != (
        settings.target,
        settings.count_column,
    ):
        return _with_classes_of(proposal, table, settings.but(features=kept))
    if settings.positive == proposed.positive and settings.target == proposed.target:
        is_plain = not settings.one_vs_rest and settings.cut is None
        settings = settings.but(positive=proposal.positive if is_plain else None)
    start = settings.start if tuple(kept) == settings.features else None
    return fitted_to(table, settings.but(features=kept, start=start))


def fitted_to(table: pd.DataFrame, settings: Settings) -> Settings:
    """The settings without any column, level or class that the table lacks, its target apart."""

    def present(names: Sequence[str]) -> list[str]:
        taken = (settings.target, settings.count_column)
        return [name for name in names if name in table.columns and name not in taken]

    def features(names: Sequence[str]) -> list[str]:
        return [n for n in present(names) if settings.features is None or n in settings.features]

    def held(name: str, values: Sequence[Any]) -> list[Any]:
        return _among(read_labels(table[name], ignore_case=False).values, values) if values else []

    if settings.count_column not in table.columns:
        settings = settings.but(**count_keywords(None))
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
        classes = read_individuals(table, settings, []).target.values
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
