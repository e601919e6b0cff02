import pytest

from logitlab.pages.state.cache import Cache
from logitlab.pages.state.link import Link
from logitlab.pages.state.store import Store
from logitlab.pages.state.tables import Tables
from logitlab.pages.state.workspace import Workspace


@pytest.fixture
def opened():
    """Opens an address in a new tab."""

    def open_tab(address):
        work = Workspace(Tables(Cache(20), Store(20).new_tab()), Link.parse(address))
        work.history.start("visit")
        return work

    return open_tab
