"""Class weights, by clicks."""

import re

from playwright.sync_api import expect

from tests.browser.driving import choose, visit


def test_weights_are_chosen_explained_and_removed(page, url):
    visit(page, f"{url}/interpret?dataset=credit_default")
    page.get_by_text("Loss and penalty").click()
    choose(page, "Class weights", "Balanced")
    expect(page).to_have_url(re.compile("class_weight=balanced"))
    choose(page, "Class weights", "One for each class")
    choose(page, "Weight of No", "1")
    choose(page, "Weight of Yes", "10")
    expect(page.get_by_text("weighs 10 times as much")).to_have_count(2)
    page.get_by_role("button", name="Fit without the weights").click()
    expect(page).not_to_have_url(re.compile("class_weight"))
