"""No text overlaps, is clipped or labels two things, in any view at any width."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser import touring
from tests.browser.bringing import upload, words_of
from tests.browser.driving import PLAYER, point_on, visit
from tests.browser.legibility import WINDOWS, faults, faults_in_windows
from tests.browser.touring import DEPARTMENT, HOURS, OPINION, address, model_views, move_to

# The scores of the two classes stand above and below one line, on the same scale.
MIRRORED_SCALE = re.compile(r"scores: “\d+%” labels two things")


def tour(page, addresses):
    windows, found = list(WINDOWS), []
    for each in addresses:
        move_to(page, each)
        found += [f"{each[:60]} at {fault}" for fault in faults_in_windows(page, windows)]
        windows.reverse()  # the next view starts at the size that this one ended at
    found = [fault for fault in found if not MIRRORED_SCALE.search(fault)]
    assert not found, "\n".join(found)


def bring_survey(page, url):
    visit(page, f"{url}/data")
    upload(page, touring.survey().to_csv(index=False), "survey.csv")
    return words_of(page)


@pytest.mark.parametrize("views", [touring.built_in_views, touring.scenes])
def test_built_in_views_are_legible(page, url, views):
    visit(page, f"{url}/data")
    tour(page, views())


def test_a_survey_is_legible(open_page, url):
    page = open_page(color_scheme="dark")
    words = bring_survey(page, url)
    by_department = words | {"target": DEPARTMENT, "features": ",".join([*HOURS, OPINION])}
    categories = [
        address("data", tab="shares", x=DEPARTMENT, **words),
        address("interpret", tab="curve", feature=OPINION, **words),
        address("evaluate", **by_department),
        address("interpret", **by_department),
    ]
    tour(page, [*model_views(**words), *categories])


def test_names_keep_what_tells_them_apart_and_show_whole_on_hover(page, url):
    words, tip = bring_survey(page, url), page.locator(f"{PLAYER} .tooltip")
    move_to(page, address("interpret", **words))
    for labels in ('[data-name="table"] th', '[data-name="forest"] .ytick text'):
        label = page.locator(labels).filter(has_text=re.compile("….*social"))
        label.hover(force=True)
        expect(tip).to_contain_text(HOURS[1])

    move_to(page, address("", **words))
    lefts = page.locator(".equation [data-rank]:visible, .equation [data-rank]:visible b")
    lefts = [each.bounding_box()["x"] for each in lefts.all()]
    assert len(lefts) >= 6 and lefts == sorted(lefts)
    page.mouse.move(*point_on(page, "gain", 1, 1))
    expect(tip).to_contain_text("of the rows hold 100.0%")

    move_to(page, address("interpret", tab="what_if", case="Income ($),20000", **words))
    expect(page.get_by_role("spinbutton", name="Income ($)", exact=True)).to_be_visible()


def test_the_detector_finds_each_kind_of_fault(page):
    page.set_content(
        """<div class="logitlab-player" style="font-size: 16px">
        <p style="width: 3em; overflow: hidden; white-space: nowrap">far too long</p>
        <p style="height: 0; margin: 0">one</p><p style="margin: 0">two</p>
        <div class="keys"><span class="key">a…z</span> <span class="key">a…z</span></div></div>"""
    )
    assert sorted(fault.partition(": ")[2] for fault in faults(page)) == [
        "“a…z” labels two things",
        "“far too long” is clipped",
        "“one” overlaps “two”",
    ]
