"""Train, Evaluate and a lesson in Firefox and WebKitGTK."""

import os
import shutil

import pytest

from tests.browser import engines

HELPERS = """
    const one = (selector) => document.querySelector(selector);
    const until = async (find) => {
        for (let tries = 0; tries < 400 && !find(); tries++) {
            await new Promise((done) => setTimeout(done, 100));
        }
        return find();
    };
    const root = await until(() => one(".logitlab-player[data-step]"));
"""
TRAIN = """
    one('[aria-label="Play"]').click();
    const hasEnded = await until(() => root.dataset.step === "20");
    const drawn = document.querySelectorAll(".panel .xtitle").length;
    let saved = null;
    URL.createObjectURL = (blob) => ((saved = blob), "#");
    HTMLAnchorElement.prototype.click = () => {};
    [...one('[data-name="loss"] .tools').children].find((e) => e.textContent === "SVG").click();
    const picture = await (await until(() => saved)).text();
    return [hasEnded, drawn, /@font-face[^}]*url\\("data:/.test(picture)];
"""
EVALUATE = """
    const height = (selector) => one(selector).getBoundingClientRect().height;
    const fills = await until(
        () => height(".confusion") > 0.9 * height('[data-name="confusion"] .prose'));
    const slider = one('input[aria-label="Threshold"]');
    slider.value = 0;
    slider.dispatchEvent(new Event("input"));
    return [fills, one(".confusion .cell.wrong b").textContent];
"""
LESSON = """
    const hasBar = (e) => e.shadowRoot?.querySelector(".next");
    const bar = (await until(() => [...document.querySelectorAll("*")].find(hasBar))).shadowRoot;
    const title = (await until(() => bar.querySelector("h1").textContent));
    bar.querySelector(".next").click();
    return [title, await until(() => location.search.includes("part=2"))];
"""


@pytest.mark.parametrize(
    ("start", "program"), [(engines.firefox, "firefox-esr"), (engines.webkit, "WebKitWebDriver")]
)
def test_train_evaluate_and_a_lesson(start, program, url):
    if not shutil.which(program):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"no {program} on PATH")
    steps = {"?epochs=20&step=0": TRAIN, "evaluate": EVALUATE, "?lesson=lecture&scene=6": LESSON}
    with start() as run:
        found = [
            run(f"{url}/{address}", f"async () => {{{HELPERS}{script}}}")
            for address, script in steps.items()
        ]
    assert found == [[True, 6, True], [True, "0"], ["Epochs and rate", True]]
