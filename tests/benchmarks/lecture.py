"""How long the hall waits for each slide, on a server that has just started."""

from itertools import pairwise
from statistics import median

from logitlab.pages.lessons.library import find_lesson
from tests.benchmarks.harness import Result
from tests.benchmarks.watching import milliseconds_to_spec
from tests.browser.driving import chromium, new_page, serving, visit

TALKING_MS = 2000


def measure():
    slides, waits = find_lesson("lecture").slides, {}
    with serving() as server, chromium() as browser:
        page = new_page(browser, 1920, 1080)
        visit(page, f"{server.url}/?lesson=lecture&present=true")
        for slide, following in pairwise(slides):
            if slide.answer:
                page.keyboard.press("PageDown")
            page.wait_for_timeout(TALKING_MS)
            wait = milliseconds_to_spec(page, lambda: page.keyboard.press("PageDown"))
            waits[f"{following.scene}.{following.part}"] = wait
    slow = ", ".join(f"{name}: {wait:.0f}" for name, wait in waits.items() if wait > 300)
    yield Result("scene change, median", median(waits.values()), "ms", at_most=300)
    detail = slow or f"scene {max(waits, key=waits.get)}"
    yield Result("scene change, slowest", max(waits.values()), "ms", at_most=300, detail=detail)
