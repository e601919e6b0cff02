from playwright.sync_api import expect

from tests.browser.driving import PLAYER, choose, settle, visit


def test_curves_by_group_and_an_interaction_come_by_clicks(page, url):
    visit(page, url + "/interpret?dataset=credit_default&tab=curve")
    choose(page, "Groups", "By student")
    income = page.get_by_role("spinbutton", name="income")
    income.fill("40000")
    income.press("Enter")
    numbers = page.locator(f'{PLAYER} [data-name="numbers"]')
    expect(numbers).to_contain_text("Yes5.79%3.83% to 8.65%")
    settle(page)
    page.get_by_role("combobox", name="Interactions").click()
    page.get_by_role("option", name="balance × student").click()
    expect(page.get_by_test_id("stSidebar")).to_contain_text("student + balance:student")
    expect(numbers).not_to_contain_text("3.83% to 8.65%")
