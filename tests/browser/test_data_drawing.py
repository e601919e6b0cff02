"""Drawing a dataset with the pointer."""

import numpy as np
from playwright.sync_api import expect

from tests.browser.bringing import go_to, press
from tests.browser.driving import marks_of, point_on, settle, visit


def click(page, x, y):
    page.mouse.click(*point_on(page, "sheet", x, y))


def pick(page, name):
    pen = page.get_by_role("button", name=name, exact=True)
    pen.click()
    return pen


def frontier(page):
    return np.array(marks_of(page, "sheet")[0]["nodes"])


def test_from_a_blank_sheet_to_training(page, url):
    visit(page, f"{url}/data?dataset=iris&tab=draw")
    verdict, corner = page.locator(".verdict"), point_on(page, "sheet", 4, 4)
    expect(verdict).to_contain_text("Click on the sheet")
    click(page, -2, 0)
    expect(verdict).to_contain_text("needs two classes")
    expect(pick(page, "B")).to_have_attribute("aria-pressed", "true")
    click(page, 2, 0)
    expect(verdict).to_contain_text("2 of 2 points right")
    # Quick clicks, none of which may be lost.
    for x, y in ((3, 1), (3, -1), (4, 0)):
        click(page, x, y)
    pick(page, "A")
    click(page, -3, 2)
    expect(verdict).to_contain_text("6 of 6 points right")
    click(page, 4, 0)
    expect(verdict).to_contain_text("5 of 5 points right")
    press(page, "Clear")
    expect(verdict).to_contain_text("Click on the sheet")
    press(page, "Undo")
    expect(verdict).to_contain_text("5 of 5 points right")
    assert point_on(page, "sheet", 4, 4) == corner
    go_to(page, "Train")
    expect(page.locator(".equation")).to_contain_text("P(B)")
    expect(page.locator(".status")).not_to_have_text("separated")


def test_an_outlier_moves_the_frontier(page, url):
    visit(page, f"{url}/data?dataset=pets&tab=draw")
    before, verdict = frontier(page), page.locator(".verdict").inner_text()
    cats = marks_of(page, "sheet")[1]
    lightest = int(np.argmin(cats["x"]))
    page.mouse.move(*point_on(page, "sheet", cats["x"][lightest], cats["y"][lightest]))
    page.mouse.down()
    page.mouse.move(*point_on(page, "sheet", 10.5, 950), steps=4)
    page.mouse.up()
    expect(page.locator(".verdict")).not_to_have_text(verdict)
    expect(page.locator(".verdict")).to_contain_text("of 100 points")
    settle(page)
    assert abs(max(marks_of(page, "sheet")[1]["x"]) - 10.5) < 0.05
    assert np.ptp(frontier(page)) < 0.8 * np.ptp(before)


def test_a_link_made_with_a_drawing_offers_a_new_sheet(page, url):
    page.goto(f"{url}/?dataset=drawing&target=species&features=weight,budget&degree=3")
    press(page, "Draw another")
    expect(page.locator(".verdict")).to_contain_text("Click on the sheet")
    settle(page)
    assert "degree=3" in page.url
