"""A million mixed rows on a real server: its memory, as one user visits every section twice."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from urllib.parse import urlencode

import pyarrow as pa
from playwright.sync_api import expect
from pyarrow import csv

from logitlab.pages.views import views_module
from tests.browser.bringing import go_to, open_tab, words_of
from tests.browser.driving import chromium, new_page, serving, visit

from .harness import Result
from .tables import mixed
from .upload import peak_memory, upload_and_train
from .watching import milliseconds_to_spec

KEPT_MODELS = 3
UNRELATED = ("classes", "score", "draw")  # these sections show nothing of this table


def keep_wide_models(page, server):
    """Each lacks one number. It is looked at on Interpret first, as a user would."""
    features = words_of(page)["features"].split(",")

    def open_with(path, chosen):
        words = words_of(page) | {"features": ",".join(chosen)}
        visit(page, f"{server.url}{path}?{urlencode(words)}")

    for number in range(1, KEPT_MODELS + 1):
        open_with("/interpret", [name for name in features if name != f"x{number + 1}"])
        page.get_by_role("button", name="Keep this model").click()
        expect(page.get_by_role("button", name=f"Kept as model {number}")).to_be_visible()
        page.wait_for_url(f"**model{number}=**")
    open_with("/", features)


def visits(page):
    """From Train and back. A page opens on its first section, or Compare on the kept models."""
    for name in ("evaluate", "interpret", "compare", "data"):
        sections = views_module(name).SECTIONS
        tabs = sorted((tab for tab in sections if tab not in UNRELATED), key="models".__ne__)
        yield tabs[0], partial(go_to, page, name.title())
        for tab in [*tabs[1:], tabs[0]]:
            yield tab, partial(open_tab, page, sections[tab][0])
    yield "train", partial(go_to, page, "Train")


def waits(page):
    """Seconds from the click to the painted view of each section."""
    taken = {}
    for name, act in visits(page):
        taken.setdefault(name, milliseconds_to_spec(page, act) / 1000)
        expect(page.get_by_test_id("stException")).to_have_count(0)
    return taken


def slowest(taken):
    names = sorted(taken, key=taken.get, reverse=True)[:8]
    return ", ".join(f"{name} {taken[name]:.2f} s" for name in names)


def measure() -> Iterator[Result]:
    with tempfile.TemporaryDirectory() as folder, serving() as server, chromium() as browser:
        path, options = Path(folder, "mixed.csv"), csv.WriteOptions(quoting_style="none")
        csv.write_csv(pa.Table.from_pandas(mixed(1_000_000)), path, options)
        page = new_page(browser)
        page.set_default_timeout(300_000)
        visit(page, f"{server.url}/data")
        with peak_memory(server) as sizes:
            upload_and_train(page, path)
            keep_wide_models(page, server)
            first, second = waits(page), waits(page)
    detail = f"{sizes[0] / 1e6:,.0f} MB before the upload; {KEPT_MODELS} kept models of 48 terms"
    yield Result("The server's peak memory", max(sizes) / 1e9, "GB", at_most=2.5, detail=detail)
    yield Result("First visits to every section", sum(first.values()), "s", detail=slowest(first))
    longest = max(second.values())
    yield Result("The slowest second visit", longest, "s", at_most=0.3, detail=slowest(second))
