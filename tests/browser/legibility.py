"""Finds the text on a page that cannot be read: in HTML, in Plotly's SVG and on the canvas."""

from pathlib import Path

from axe_playwright_python.base import AXE_SCRIPT

from tests.browser.touring import define, skip_painting

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
# Sizes of window, and what legibility.js asks of the text in each.
WINDOWS = {(390, 844): {}, (1024, 768): {}, (1366, 768): {}, (1920, 1080): {}}
PROJECTORS = {
    (1024, 768): {"isProjected": True},
    (1920, 1080): {"isProjected": True, "smallest": 18},
}


def faults(page, **rules):
    """A line for each text that overlaps, is clipped, is too small or labels two things."""
    define(page, "faults", SCRIPT)
    return page.evaluate("rules => faults(rules)", rules)


def serious_violations(page):
    """What axe finds in our own parts of the page."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    skip_painting(page, False)  # axe passes over what is hidden
    found = page.evaluate(
        """async ours => (await axe.run(ours, { resultTypes: ["violations"] })).violations
            .filter(({ impact }) => ["serious", "critical"].includes(impact))
            .map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 150)}`)""",
        "[data-testid=stBidiComponentRegular], [data-testid=stBidiComponentIsolated]",
    )
    skip_painting(page)
    return found
