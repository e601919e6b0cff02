"""The cached profile of the workspace's table."""

from logitlab.core.analysis.explore import TableProfile
from logitlab.core.data.columns import left_out_columns
from logitlab.pages.state.cache import CacheScope
from logitlab.pages.state.workspace import Workspace


def profile_of(work: Workspace) -> tuple[TableProfile, CacheScope]:
    """With the shelf for what depends on the classes and features only."""
    table, settings, scope = work.dataset.table, work.settings, work.results.scope
    left_out = scope.get("left out", lambda: left_out_columns(table))
    key = ("profile", settings.up_to("categorical"), settings.reference_class)
    return scope.get(key, lambda: TableProfile.of(table, settings, left_out)), scope.under(key)
