"""The Compare and Concepts pages in a real browser."""

from collections.abc import Iterator
from itertools import count
from statistics import median

from logitlab.pages.concepts.views import SECTIONS
from logitlab.pages.player.packing import pack
from logitlab.pages.state.cache import Cache
from logitlab.pages.state.tables import Tables
from tests.benchmarks.harness import Result, seconds
from tests.benchmarks.watching import frames_a_second, milliseconds_to_spec
from tests.browser.driving import chromium, new_page, serving, settle, visit
from tests.pages.linking import spec_at

EXPLORERS = {name: section for name, section in SECTIONS.items() if section[1]}
# The section to time, and a quick one to come from.
STARTS = {"Rate sweep": "peer", "scikit-learn": "race&run1=epochs:1", "Race": "peer"}
KEPT = {"berkeley": "features:gender", "credit_default": "features:balance", "digits": "l2:0.1"}


def measure() -> Iterator[Result]:
    for name, (_, explorer) in EXPLORERS.items():
        took = 1000 * seconds(lambda explorer=explorer: pack(explorer.build_spec()), 3)
        size = f"{len(pack(explorer.build_spec())) / 1000:.0f} kB"
        yield Result(f"Concepts, {name}: built", took, "ms", at_most=150, detail=size)
    for dataset, model in KEPT.items():
        address = f"/compare?tab=models&dataset={dataset}&model1={model}"
        took = 1000 * seconds(lambda a=address: pack(spec_at(a, Tables(Cache(200)))), 3)
        yield Result(
            f"Compare, two models: {dataset}", took, "ms", at_most=300, detail="nothing cached"
        )
    with serving() as server, chromium() as browser:
        page = new_page(browser)
        page.set_default_timeout(90_000)
        for name in EXPLORERS:
            visit(page, f"{server.url}/concepts?tab={name}")
            yield Result(f"Concepts, {name}: dragging", frames_a_second(page, 90), "frames/s", 55)
        # Importing scikit-learn is paid once by a server, not by each page.
        visit(page, f"{server.url}/compare?tab=peer&dataset=iris")
        for dataset, repeats in (("pets", 1), ("breast_cancer", 3), ("digits", 1)):
            yield from _compare(page, f"{server.url}/compare?dataset={dataset}", dataset, repeats)


def _compare(page, address, dataset, repeats):
    seeds = count(1)
    times = {section: [] for section in STARTS}
    for _ in range(repeats):
        # Each seed is a new split, so the section has its training still to do.
        for section, start in STARTS.items():
            fresh = next(seeds)
            visit(page, f"{address}&seed={fresh}&tab={start}&step=0")
            click = page.get_by_role("radio", name=section).click
            times[section].append(milliseconds_to_spec(page, click))
            settle(page)
    target = 300 if dataset == "breast_cancer" else None
    for section, taken in times.items():
        name = f"Compare, {section} ready: {dataset}"
        yield Result(name, median(taken), "ms", at_most=target, detail="from the click")
    yield Result(f"Race of five: {dataset}", frames_a_second(page), "frames/s", at_least=55)
