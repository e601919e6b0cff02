"""The lines of an exported script that load the table."""

from logitlab.core import export
from logitlab.pages.state.context import Context


def loading_code(context: Context) -> str:
    if not (own := context.own):
        return export.built_in_loading(context.source)
    if own.options:
        return export.file_loading(own.dataset.title, own.options)
    return export.literal_loading(own.dataset.table)
