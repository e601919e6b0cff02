import os

import pytest
from playwright.sync_api import expect

from tests.browser import driving

expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def browser():
    if not driving.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    with driving.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def url(browser):
    with driving.serving() as server:
        yield server.url


@pytest.fixture
def open_page(browser):
    """Makes pages, and fails the test if any of them met a script error or a traceback."""
    pages = []

    def make(**options):
        pages.append(driving.new_page(browser, **options))
        return pages[-1]

    yield make
    for page in pages:
        tracebacks = page.get_by_test_id("stException").count()
        page.context.close()
        assert (page.errors, tracebacks) == ([], 0)


@pytest.fixture
def page(open_page):
    return open_page()
