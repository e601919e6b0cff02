"""The cached profile of a link's table."""

from logitlab.core import Settings
from logitlab.core.analysis.explore import TableProfile
from logitlab.core.data.columns import left_out_columns
from logitlab.pages.state.cache import CacheScope
from logitlab.pages.state.context import Context


def profile_of(context: Context) -> tuple[TableProfile, CacheScope]:
    """The profile, and the cache scope for what depends on the classes and features only."""
    table, settings, scope = context.dataset.table, context.settings, context.results.scope
    left_out = scope.get("left out", lambda: left_out_columns(table))
    key = ("profile", settings.up_to("categorical"), settings.reference_class)
    return scope.get(key, lambda: TableProfile.of(table, settings, left_out)), scope.under(key)


def chosen_features(profile: TableProfile, settings: Settings) -> list[str]:
    if settings.features is None:
        return [name for name in profile.features if name not in profile.left_out]
    return [name for name in settings.features if name in profile.features]
