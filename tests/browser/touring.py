"""Every view and lesson scene, as addresses to open within one session."""

from urllib.parse import urlencode

import numpy as np
import pandas as pd

from logitlab.pages.lessons.library import BUILT_IN, find_lesson
from logitlab.pages.views import views_module
from tests.browser.driving import PLAYER

PAGES = ("data", "evaluate", "interpret", "compare")
WITHOUT_PLAYER = ("draw", "score", "derivation")
WIDE_VIEWS = (("data", "histograms"), ("data", "correlations"), ("interpret", "coefficients"))
HOURS = [
    f"How many hours do you spend {activity} per week?"
    for activity in ("studying", "on social media", "sleeping")
]
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]
OPINION = "I enjoy statistics"
OUTCOME = "Did you pass the final examination at the first attempt?"
DEPARTMENT = "Department"
DEPARTMENTS = [
    f"School of Engineering and {subject} Sciences"
    for subject in ("Mechanical", "Materials", "Marine", "Mathematical")
]


def survey(rows=400):
    """Long names that differ only in the middle, and some that run from right to left."""
    rng = np.random.default_rng(0)
    table = pd.DataFrame({name: rng.integers(0, 40, rows) for name in HOURS})
    table["Income ($)"] = rng.integers(15_000, 120_000, rows)
    table["גיל"], table["משקל"] = rng.integers(18, 65, rows), rng.integers(50, 99, rows)
    table[OPINION] = rng.choice(AGREEMENT, rows)
    table[DEPARTMENT] = rng.choice(DEPARTMENTS, rows)
    score = (table[HOURS[0]] - table[HOURS[1]] + table["גיל"] - table["משקל"] + 33) / 15
    table[OUTCOME] = np.where(score + rng.logistic(size=rows) > 0, "Yes", "No")
    return table


def sections(page, **words):
    tabs = [tab for tab in views_module(page).SECTIONS if tab not in (*WITHOUT_PLAYER, "classes")]
    return [address(page, tab=tab, **words) for tab in tabs]


def address(page, **words):
    return f"/{page}?{urlencode(words)}"


def model_views(**words):
    return [address("", **words), *(each for page in PAGES for each in sections(page, **words))]


def built_in_views():
    wide = [address(page, dataset="breast_cancer", tab=tab) for page, tab in WIDE_VIEWS]
    classes = [address(page, dataset="iris") for page in ("", "evaluate")]
    return [*model_views(dataset="credit_default"), *wide, *classes, *sections("concepts")]


def scenes():
    """Each part of each built-in lesson, with its answer shown."""
    return [
        slide.link.but(
            lesson=name, scene=slide.scene, part=slide.part, **slide.answer_words(slide.has_answer)
        ).address
        for name in BUILT_IN
        for slide in find_lesson(name).slides
        if slide.link.words.get("tab") not in WITHOUT_PLAYER
    ]


def move_to(page, address):
    """As Back does, so the session and its uploads stay. A timeline goes to its last step."""
    page.wait_for_selector("[data-test-script-state=notRunning]")
    page.evaluate(
        """([address, selector]) => {
            const player = document.querySelector(selector)?.player;
            if (player) player.server.cue = null;
            History.prototype.pushState.call(history, { written: true }, "", address);
            dispatchEvent(new PopStateEvent("popstate"));
        }""",
        [address, PLAYER],
    )
    page.wait_for_function(
        """selector => {
            const player = document.querySelector(selector)?.player;
            return player?.server.cue && player.spec && !document.querySelector("[data-stale=true]")
                && document.querySelector("[data-test-script-state=notRunning]");
        }""",
        arg=PLAYER,
    )
    page.evaluate(
        """selector => {
            const { player } = document.querySelector(selector);
            const { transport } = player;
            if (!transport.playing) return;
            transport.halt();
            transport.position = transport.wanted = transport.positions.at(-1);
            player.arrange();
        }""",
        PLAYER,
    )
