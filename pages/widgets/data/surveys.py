"""The cached survey of the workspace's table."""

from core.analysis.explore import Survey, poor_columns

from ..cache import Shelf
from ..workspace import Workspace


def survey_of(work: Workspace) -> tuple[Survey, Shelf]:
    """With the shelf for what depends on the classes and features only."""
    table, settings, shelf = work.dataset.table, work.settings, work.results.shelf
    left_out = shelf.get("poor columns", lambda: poor_columns(table))
    key = ("survey", settings.up_to("categorical"), settings.reference_class)
    return shelf.get(key, lambda: Survey.of(table, settings, left_out)), shelf.under(key)
