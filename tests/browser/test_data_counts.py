"""Tables of counts, and a feature whose gaps cost a class, set up by clicks."""

from playwright.sync_api import expect

from logitlab.core import load_dataset
from tests.browser.bringing import press, upload
from tests.browser.driving import choose, visit


def test_counts_are_asked_about_and_can_be_switched(page, url):
    visit(page, f"{url}/data")
    upload(page, load_dataset("berkeley").table.to_csv(index=False))
    expect(page.get_by_text("If “applicants” counts the individuals in each row:")).to_be_visible()
    press(page, "admitted")
    expect(page.get_by_text("4,526 individuals:")).to_be_visible()
    choose(page, "Each row is", "One individual")
    expect(page.get_by_text("24 usable rows:")).to_be_visible()
    choose(page, "Each row is", "Several alike, with a count")
    expect(page.get_by_text("4,526 individuals:")).to_be_visible()


def test_one_click_leaves_out_a_feature_that_a_class_lacks(page, url):
    visit(page, f"{url}/data")
    rows = "".join(f"{n * 7 % 11},{n % 5 if n % 3 else ''},{int(n % 3 > 0)}\n" for n in range(30))
    upload(page, "age,lab,y\n" + rows)
    press(page, "Leave out “lab”")
    expect(page.get_by_text("30 usable rows:")).to_be_visible()
