"""The Lessons page lists lessons, and has no picture of its own."""

from logitlab.pages.state.context import Context

QUERY_PARAMS = ()
USES_MODEL = False


def view(context: Context) -> None:
    return None
