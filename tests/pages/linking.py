"""From an address to its view, as the app goes, with no server."""

from logitlab.pages.state.cache import Cache
from logitlab.pages.state.context import resolve
from logitlab.pages.state.link import Link
from logitlab.pages.state.tables import Tables
from logitlab.pages.views import spec_of, view_of

TABLES = Tables(Cache(200))


def context_at(address, tables=TABLES):
    """Fails if the link has a word that the app would complain of."""
    problems, link = [], Link.parse(address) if isinstance(address, str) else address
    context = resolve(link, tables, problems)
    assert problems == []
    return context


def spec_at(address, tables=TABLES):
    context = context_at(address, tables)
    spec = spec_of(context, view_of(context))
    assert context.params.invalid == {}
    return spec
