"""The models of a statistics course, reached by clicks alone. The figures are R's `glm`."""

from playwright.sync_api import expect

from tests.browser.bringing import go_to, open_tab, upload
from tests.browser.driving import PLAYER, choose, settle, visit
from tests.core.samples import endometrial


def shows(page, panel, *texts):
    for text in texts:
        expect(page.locator(f'{PLAYER} [data-name="{panel}"]')).to_contain_text(text)
    settle(page)


def click(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    settle(page)


def add(page, label, option):
    choose(page, label, option)
    page.keyboard.press("Escape")


def interpret(page, url, dataset):
    visit(page, f"{url}/interpret")
    choose(page, "Dataset", dataset)


def test_beetles(page, url):
    interpret(page, url, "Beetles")
    shows(page, "table", "intercept−60.725.181", "dose34.272.912")
    shows(page, "fit", "Individuals481Log-likelihood−186.235")
    open_tab(page, "Checks")
    shows(page, "goodness", "Grouped deviance11.23226", "Pearson χ²10.02686")
    open_tab(page, "Probability curve")
    shows(page, "numbers", "50% where dose is 1.7717")


def test_berkeleys_three_models(page, url):
    interpret(page, url, "Berkeley admissions")
    click(page, "Remove department")
    shows(page, "table", "gender=male0.61040.06389")
    shows(page, "fit", "Individuals4,526", "Deviance5,950.891")
    click(page, "Keep this model")
    add(page, "Features", "department")
    shows(page, "table", "gender=male−0.099870.08085")
    shows(page, "fit", "Deviance5,187.488", "Grouped deviance, 5 df20.204")
    open_tab(page, "Checks")
    shows(page, "tests", "gender1.531210.2159")
    click(page, "Keep this model")
    add(page, "Interactions", "gender × department")
    open_tab(page, "Coefficients")
    shows(page, "fit", "Deviance5,167.284")
    click(page, "Compare")
    shows(page, "verdict", "763.4027 on 5 df", "20.2043 on 5 df, p = 0.001144")


def test_the_students_who_default(page, url):
    interpret(page, url, "Credit default")
    open_tab(page, "Checks")
    shows(page, "tests", "balance1335.9510", "income0.1368", "student7.4214")
    shows(page, "inflation", "balance1.0769income2.6746student2.7612")
    open_tab(page, "Probability curve")
    choose(page, "Groups", "By student")
    income = page.get_by_role("spinbutton", name="income")
    income.fill("40000")
    income.press("Enter")
    shows(page, "numbers", "No10.50%9.02% to 12.19%", "Yes5.79%3.83% to 8.65%")

    open_tab(page, "Coefficients")
    add(page, "Transforms", "log(income)")
    shows(page, "table", "log(income)0.12000.2578")
    shows(page, "fit", "Log-likelihood−785.732")
    click(page, "Remove income")
    add(page, "Interactions", "balance × student")
    expect(page.get_by_test_id("stSidebar")).to_contain_text("student + balance:student")
    shows(page, "table", "intercept−10.870.4640", "student=Yes−0.35120.8038", "0.0004781")
    open_tab(page, "Checks")
    shows(page, "tests", "0.209410.6472")


def test_the_heart_studys_checks(page, url):
    interpret(page, url, "Heart disease")
    open_tab(page, "Checks")
    shows(page, "goodness", "Hosmer–Lemeshow2.224380.9734")
    open_tab(page, "Residuals")
    shows(page, "row", "residual2.2859", "residual3.5545", "0.021281", "0.14035", "age25chd1")


def test_partial_separation_in_an_upload(page, url):
    visit(page, f"{url}/data")
    upload(page, endometrial().rename(columns={"HG": "outcome"}).to_csv(index=False))
    go_to(page, "Interpret")
    shows(page, "table", "intercept4.3051.637", "PI−0.042180.04433", "EH−2.9030.8456")
    shows(page, "fit", "Deviance55.393")
