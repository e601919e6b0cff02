import re

import pytest
from playwright.sync_api import expect

from tests.browser.bringing import go_to, upload
from tests.browser.driving import PLAYER, marks_of, point_on, settle, visit

CANCER = "/evaluate?dataset=breast_cancer"


def cell(page, actual, predicted):
    return page.locator(f'[data-action="cell:{actual}:{predicted}"]')


def expect_mistakes(page, misses, alarms):
    expect(cell(page, 1, 0).locator("b")).to_have_text(str(misses))
    expect(cell(page, 0, 1).locator("b")).to_have_text(str(alarms))


def test_dragging_the_threshold_moves_everything_without_the_server(page, url):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    visit(page, url + CANCER)
    expect_mistakes(page, 3, 3)
    assert sent
    sent.clear()

    page.mouse.move(*point_on(page, "scores", 0.5, 0.5))
    page.mouse.down()
    page.mouse.move(*point_on(page, "scores", 0.2, 0.5), steps=15)
    expect_mistakes(page, 1, 7)
    points = {
        "roc": (7 / 90, 52 / 53),
        "precision_recall": (52 / 53, 52 / 59),
        "gain": (59 / 143, 52 / 53),
        "lift": (59 / 143, 52 / 53 * 143 / 59),
    }
    for chart, point in points.items():
        dot = marks_of(page, chart)[-1]
        assert (dot["x"], dot["y"]) == pytest.approx(point)
    assert sent == []

    page.mouse.up()
    expect(page).to_have_url(re.compile(r"threshold=0\.2(&|$)"))
    page.get_by_role("radio", name="Both").click()
    expect(cell(page, 1, 0)).to_contain_text("train")
    expect_mistakes(page, 1, 7)


def test_a_cell_lists_its_rows_at_the_threshold_on_screen(page, url):
    visit(page, url + CANCER)
    page.mouse.click(*point_on(page, "scores", 0.2, 0.5))
    cell(page, 0, 1).click()
    dialog = page.get_by_role("dialog")
    summary = "7 test rows: truly benign, called malignant at a threshold of 0.2."
    expect(dialog).to_contain_text(summary)
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Download these rows").click()
    header, *rows = download.value.path().read_text("utf-8-sig").splitlines()
    assert header.startswith("row,part,P(malignant),diagnosis,mean radius")
    assert [row.split(",")[3] for row in rows] == ["benign"] * 7


def test_an_exact_threshold_and_the_best_one_for_the_costs(page, url):
    visit(page, url + CANCER + "&threshold=0.12345&miss_cost=20")
    shown = page.locator(f"{PLAYER} .slider b")
    expect(shown).to_have_text("0.12345")
    best = page.get_by_role("button", name="Best in training")
    value = best.inner_text().split()[-1]
    best.click()
    expect(page).to_have_url(re.compile(rf"threshold={value}(&|$)"))
    expect(shown).to_have_text(re.compile(rf"^{value}0?$"))
    assert float(value) < 0.5

    # Other rows to judge give the same answer: only the training rows have a say.
    page.get_by_role("radio", name="Training").click()
    expect(page.locator(".subject")).to_contain_text("426 training rows")
    expect(best).to_have_text(f"Best in training: {value}")


def test_scaling_changes_nine_predictions(page, url):
    visit(page, url + CANCER + "&tab=folds&scaling=true")
    results = page.locator('[data-name="results"]')
    expect(results).to_contain_text("Accuracy0.9510.958Right136137Misses13")
    expect(results).to_contain_text("9 test predictions")


def test_several_classes(page, url):
    visit(page, url + "/evaluate?dataset=iris&rows=train")
    expect(page.locator('[data-name="measures"]')).to_contain_text("macro average")
    mistakes = page.locator('[data-action="cell:1:2:train"]')
    count = mistakes.inner_text()
    mistakes.click()
    summary = rf"{count} training rows?: truly versicolor, called virginica\."
    expect(page.get_by_role("dialog")).to_contain_text(re.compile(summary))


def test_a_perceptron_has_no_threshold_and_is_one_click_from_probabilities(page, url):
    visit(page, url + "/evaluate?loss=perceptron&solver=sgd&epochs=10")
    expect(page.get_by_role("slider", name="Threshold")).to_have_count(0)
    page.get_by_role("radio", name="Calibration").click()
    expect(page.locator(PLAYER)).to_contain_text("no probabilities to calibrate")
    settle(page)
    page.get_by_role("button", name="Use cross-entropy").click()
    expect(page.locator('[data-name="quality"]')).to_contain_text("Brier score")


def test_a_matrix_of_fifty_classes_keeps_its_names_in_view(page, url):
    visit(page, f"{url}/data")
    upload(page, "a,class\n" + "".join(f"{n * 37 % 101},kind {n % 50}\n" for n in range(400)))
    go_to(page, "Evaluate")
    page.locator("[data-name=confusion] .prose").evaluate("box => box.scrollTo(9999, 200)")
    for name in (
        page.locator(".class-matrix").get_by_text("kind 9", exact=True).first,
        page.locator(".class-matrix").get_by_text("kind 2", exact=True).last,
    ):
        expect(name).to_be_in_viewport(ratio=0.9)
        assert name.evaluate("label => label.scrollWidth <= label.clientWidth")
