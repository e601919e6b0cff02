"""Finds the text on a page that cannot be read: in HTML, in Plotly's SVG and on the canvas."""

from pathlib import Path

from tests.browser.driving import PLAYER

SCRIPT = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
ROOTS = f"{PLAYER}, .logitlab-words"
WINDOWS = ((390, 844), (1024, 768), (1366, 768), (1920, 1080))


def faults(page, roots=ROOTS):
    """A line for each text within `roots` that overlaps, is clipped, or labels two things."""
    return page.evaluate(SCRIPT, roots)


def resize(page, width, height):
    """Returns once the player has stopped moving."""
    page.set_viewport_size({"width": width, "height": height})
    page.evaluate(
        """async player => {
            const state = () => [...document.querySelectorAll(`${player}, ${player} canvas`)]
                .map(each => JSON.stringify(each.getBoundingClientRect())).join();
            for (let [last, still] = ["", 0]; still < 3; last = state()) {
                await new Promise(requestAnimationFrame);
                still = state() === last ? still + 1 : 0;
            }
        }""",
        PLAYER,
    )


def faults_in_windows(page, windows=WINDOWS, roots=ROOTS):
    """The faults at each size of window, each headed by its width."""
    found = []
    for width, height in windows:
        resize(page, width, height)
        found += [f"{width} px, {fault}" for fault in faults(page, roots)]
    return found
