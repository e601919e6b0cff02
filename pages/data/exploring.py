"""The sections that chart the table as it is, with no model."""

import streamlit as st

from logitlab.core.analysis.correlation import Correlation, correlate
from logitlab.core.analysis.explore import TableProfile, histogram, scatter
from logitlab.core.ranges import Range
from logitlab.pages.charts.frames import titled
from logitlab.pages.charts.spec import PlayerSpec
from logitlab.pages.charts.theme import class_keys
from logitlab.pages.player.component import play
from logitlab.pages.state.cache import CacheScope
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls, progress

from .charts.correlation import components_spec, matrix_spec
from .charts.explore import pair_spec, shares_spec
from .charts.histograms import MOST_CELLS, histogram_grid
from .profiles import profile_of

BINS = Range(2, 50)


def histograms(work: Workspace) -> None:
    profile, scope = profile_of(work)
    names = profile.features
    starts = {
        str(start + 1): f"Features {start + 1} to {min(start + MOST_CELLS, len(names))}"
        for start in range(0, len(names), MOST_CELLS)
    }
    first = 0
    if len(starts) > 1:
        first = int(controls.menu("Show", "first", starts, label_visibility="collapsed")) - 1
    names = names[first : first + MOST_CELLS]

    def build() -> PlayerSpec:
        bins, found = min(max(round(1.5 * len(profile.table) ** 0.45), 6), 20), []
        for done, name in enumerate(names):
            progress.tell("Counting rows", done / len(names))
            found.append(histogram(profile, name, bins))
        chart = histogram_grid(found, work.dataset.units, class_keys(_names(profile)))
        return PlayerSpec([chart], row_height=30 if len(names) == 3 else None)

    play("histograms", scope, build, variant=first)


def correlations(work: Workspace) -> None:
    profile, scope = profile_of(work)
    play(
        "correlations", scope, lambda: matrix_spec(_correlation(profile, scope), len(profile.table))
    )


def components(work: Workspace) -> None:
    profile, scope = profile_of(work)
    play(
        "components",
        scope,
        lambda: components_spec(_correlation(profile, scope), _names(profile), len(profile.table)),
    )


def _correlation(profile: TableProfile, scope: CacheScope) -> Correlation:
    def make() -> Correlation:
        progress.tell("Correlating the features", at_once=profile.table.size > 5_000_000)
        return correlate(profile)

    return scope.get("correlation", make)


def pair(work: Workspace) -> None:
    profile, scope = profile_of(work)
    names = profile.plottable
    with st.container(horizontal=True):
        x = controls.menu("Across", "x", names, help="The feature on the horizontal axis.")
        others = [name for name in names if name != x] or [profile.target]
        y = controls.menu("Up", "y", others, help="The feature on the vertical axis.")
    play(
        "pair",
        scope,
        lambda: pair_spec(scatter(profile, x, y), _names(profile), work.dataset.units),
        variant=(x, y),
    )


def shares(work: Workspace) -> None:
    profile, scope = profile_of(work)
    with st.container(horizontal=True):
        name = controls.menu(
            "Feature", "x", profile.plottable, help="The feature to cut into bins."
        )
        bins = controls.number(
            "Bins",
            "bins",
            BINS,
            10,
            disabled=profile.holds_categories(name),
            help="Roughly how many: their edges fall on round numbers.",
        )
    play(
        "shares",
        scope,
        lambda: shares_spec(histogram(profile, name, int(bins)), profile, work.dataset.units),
        variant=(name, bins),
    )


def _names(profile: TableProfile) -> list[str]:
    return titled(profile.classes, profile.target) if len(profile.classes) <= 4 else profile.classes
