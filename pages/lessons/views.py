"""The Lessons page shows other pages' views, and has none of its own."""

from logitlab.pages.state.context import Context

QUERY_PARAMS = ("edit",)
USES_MODEL = False


def view(context: Context) -> None:
    return None
