import os

import pytest
from playwright.sync_api import expect

from tests.browser import driving

expect.set_options(timeout=40_000)


@pytest.fixture(scope="session")
def browser():
    if not driving.CHROMIUM:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("no Chromium on PATH")
    with driving.chromium(shares_scripts=True) as browser:
        yield browser


@pytest.fixture(scope="session")
def url(browser):
    with driving.serving() as server:
        yield server.url


@pytest.fixture(scope="session")
def first_tab(browser, url):
    """It stays open, so that later tabs share its process and compile no script again."""
    page = driving.new_page(browser)
    page.goto(f"{url}/_stcore/health")
    return page


@pytest.fixture
def open_page(browser, first_tab):
    """Makes pages, and fails the test if any of them met a script error or a traceback.

    A run plays by itself only with `reduced_motion="no-preference"`, since playing takes a core.
    """
    pages = []

    def make(width=1366, height=768, reduced_motion="reduce", color_scheme="light", **context):
        if context:
            page = driving.new_page(browser, width, height, **context)
        else:
            page = driving.new_tab(first_tab.context)
            page.set_viewport_size({"width": width, "height": height})
        page.emulate_media(reduced_motion=reduced_motion, color_scheme=color_scheme)
        pages.append(page)
        return page

    yield make
    found = [(page.errors[:], page.get_by_test_id("stException").count()) for page in pages]
    for page in pages:
        (page if page.context is first_tab.context else page.context).close()
    first_tab.context.clear_cookies()
    first_tab.evaluate("localStorage.clear()")
    assert found == [([], 0)] * len(pages)


@pytest.fixture
def page(open_page):
    return open_page()


@pytest.fixture
def playing_page(open_page):
    return open_page(reduced_motion="no-preference")
