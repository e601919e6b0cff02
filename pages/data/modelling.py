"""The controls that say what to predict, and from what."""

from functools import partial

import pandas as pd
import streamlit as st

from logitlab.core import Settings
from logitlab.core.analysis.explore import TableProfile
from logitlab.core.data.choices import fitted_to, with_rule, with_target
from logitlab.core.data.columns import is_numeric, sample_rows
from logitlab.core.data.labels import MISSING, label_text, listing, places_among, read_labels
from logitlab.core.data.leakage import find_leakage
from logitlab.core.data.proposal import middle_value
from logitlab.pages.state.cache import CacheScope
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets.controls import bound, number_menu, setting
from logitlab.pages.widgets.sidebar import section
from logitlab.pages.widgets.text import plain

# A menu of more values than this is of no use.
MAX_VALUES = 500
MAX_REFERENCES = 60
RULES = {
    "each": "Each value is a class",
    "rest": "Some values against the rest",
    "cut": "Above a cut, or not",
}
GAPS = {"drop": "Drop those rows", "fill": "Fill them in"}


def model_controls(work: Workspace, profile: TableProfile) -> None:
    table, settings = profile.table, work.settings
    with st.container(horizontal=True):
        st.selectbox(
            "Target",
            list(table.columns),
            help="The column to predict.",
            **bound(
                "data-target",
                settings.target,
                lambda name: _apply(work, with_target(table, work.settings, name)),
            ),
        )
        _class_menu(work, profile, "Positive class", "positive", -1)
    _rule(work, table)
    features = chosen(profile, settings)
    st.multiselect(
        "Features",
        [name for name in table.columns if name != settings.target],
        help="The columns that the model may use.",
        wrap=len(features) <= 16,
        **bound("data-features", features, lambda names: work.change(features=names)),
    )
    with st.container(horizontal=True):
        numbers = [name for name in features if is_numeric(table[name])]
        st.multiselect(
            "Numbers as categories",
            list(dict.fromkeys([*numbers, *settings.categorical])),
            placeholder="None",
            help="For codes such as 1, 2, 3 for three regions: each gets its own coefficient.",
            **bound(
                "data-categorical",
                list(settings.categorical),
                lambda names: _apply(
                    work, fitted_to(table, work.settings.but(categorical=names, start=None))
                ),
            ),
        )
        st.selectbox(
            "Missing values",
            GAPS,
            format_func=GAPS.__getitem__,
            help="Filling in uses the training rows' mean or commonest level. A row with no "
            "target is always dropped.",
            **setting("missing"),
        )
    categories = [name for name in features if profile.holds_categories(name)]
    if categories or len(profile.classes) > 2:
        section("Reference levels", partial(_references, work, profile, categories))


def chosen(profile: TableProfile, settings: Settings) -> list[str]:
    if settings.features is None:
        return [name for name in profile.features if name not in profile.left_out]
    return [name for name in settings.features if name in profile.features]


def leakage_offer(work: Workspace, profile: TableProfile, scope: CacheScope) -> None:
    features = chosen(profile, work.settings)

    def find() -> tuple[str, ...]:
        outcome = pd.Series(profile.labels).where(profile.labels != MISSING)
        return find_leakage(profile.table, features, outcome) if len(profile.classes) > 1 else ()

    if not (found := scope.get("leakage", find)):
        return
    each, it = ("each ", "them") if found[1:] else ("", "it")
    message = (
        f"{listing(found)} {each}gives the outcome away by itself. If the target was worked out "
        f"from {it}, the model has nothing to learn."
    )

    def drop() -> None:
        with work.reporting():
            work.change(features=[name for name in features if name not in found], start=None)

    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(plain(message), icon=":material/warning:")
        if len(found) < len(features):
            st.button(f"Leave {it} out", on_click=drop)


def _apply(work: Workspace, settings: Settings) -> None:
    work.change(**vars(settings))


def _values(work: Workspace, name: str) -> list[str] | None:
    """A column's values in order; None if they are too many to choose from."""

    def find() -> list[str] | None:
        column = work.dataset.table[name]
        if column.iloc[sample_rows(len(column))].nunique() > MAX_VALUES:
            return None
        labels = read_labels(column, ignore_case=name == work.settings.target)
        return [label_text(value) for value in labels.values]

    return work.results.scope.get(("values", name, name == work.settings.target), find)


def _rule(work: Workspace, table: pd.DataFrame) -> None:
    """How a target with many values becomes classes."""
    settings, column = work.settings, table[work.settings.target]
    values = _values(work, settings.target)
    rule = "cut" if settings.cut is not None else "rest" if settings.one_vs_rest else "each"
    if rule == "each" and values is not None and len(values) <= 2:
        return
    possible = {"each": True, "rest": values is not None, "cut": is_numeric(column)}

    def apply(**rule: object) -> None:
        _apply(work, with_rule(table, work.settings, **rule))  # type: ignore[arg-type]

    def switch(new: str) -> None:
        apply(
            one_vs_rest=values[-1:] if values and new == "rest" else (),
            cut=middle_value(column) if new == "cut" else None,
        )

    with st.container(horizontal=True):
        st.selectbox(
            "Classes",
            [name for name in RULES if possible[name] or name == rule],
            format_func=RULES.__getitem__,
            help="A target with many values can be made into two classes.",
            **bound("data-rule", rule, switch),
        )
        if settings.cut is not None:
            help_text = "Rows above this are the positive class. Type any number."
            number_menu(
                "Cut", "data-cut", settings.cut, (), lambda cut: apply(cut=cut), help=help_text
            )
        elif rule == "rest":
            st.multiselect(
                "These values",
                list(dict.fromkeys([*(values or ()), *settings.one_vs_rest])),
                help="Together they are the positive class.",
                **bound("data-rest", list(settings.one_vs_rest), lambda v: apply(one_vs_rest=v)),
            )


def _class_menu(
    work: Workspace, profile: TableProfile, label: str, name: str, default: int
) -> None:
    classes = profile.classes
    place = places_among(classes, [getattr(work.settings, name)])[0]
    is_chosen = getattr(work.settings, name) is not None and place != MISSING
    st.selectbox(
        label,
        classes,
        disabled=not profile.has_classes,
        help="The class that probabilities, ROC and gain are about."
        if name == "positive"
        else "The class that the others' odds are measured against.",
        **bound(
            f"data-{name}",
            classes[place if is_chosen else default],
            lambda value: work.change(**{name: value}),
        ),
    )


def _references(work: Workspace, profile: TableProfile, categories: list[str]) -> None:
    st.caption("A category's coefficients compare each of its levels with this one.")
    levels_of = {name: _values(work, name) for name in categories[:MAX_REFERENCES]}
    picked = dict(work.settings.reference_levels)

    def apply(name: str, level: str) -> None:
        work.change(reference_levels=dict(work.settings.reference_levels) | {name: level})

    with st.container(horizontal=True):
        if len(profile.classes) > 2:
            _class_menu(work, profile, "Reference class", "reference_class", 0)
        for name, levels in levels_of.items():
            if levels:
                place = max(places_among(levels, [picked.get(name, levels[0])])[0], 0)
                binding = bound(f"data-level-{name}", levels[place], partial(apply, name))
                st.selectbox(plain(name), levels, width=190, **binding)
