import re

import pytest
from playwright.sync_api import expect

from logitlab.core.analysis import concepts
from tests.browser.driving import PLAYER, marks_of, point_on, visit


def stat(page, label):
    return page.locator(".stats .stat", has=page.get_by_text(label, exact=True)).locator("b")


def drag(page, chart, start, end):
    """The button stays down, so that nothing has gone to the server."""
    page.mouse.move(*point_on(page, chart, *start))
    page.mouse.down()
    page.mouse.move(*point_on(page, chart, *end), steps=4)


def test_the_line_gives_a_negative_risk_and_a_drag_ends_up_in_the_link(page, url):
    fits = concepts.heart_fits()
    visit(page, f"{url}/concepts")
    expect(stat(page, "Risk by the line")).to_have_text(f"−{-fits.line_risk(20):.1%}")
    expect(page.get_by_test_id("stSidebar")).to_be_hidden()
    drag(page, "risk", (30, 0.5), (65, 0.5))
    expect(stat(page, "By the sigmoid")).to_have_text(f"{fits.sigmoid_risk(65):.1%}")
    page.mouse.up()
    expect(page).to_have_url(re.compile("age=65"))
    page.get_by_role("radio", name="Softmax").click()
    expect(page.get_by_role("slider", name="Bill length")).to_be_visible()
    page.get_by_role("radio", name="Why not a line?").click()
    expect(page.get_by_role("slider", name="Age")).to_have_attribute("aria-valuetext", "65")


def test_a_link_sets_the_three_scales_and_the_keyboard_moves_them(page, url):
    visit(page, f"{url}/concepts?tab=scales&b0=-1&b1=2&x=1.5")
    expect(stat(page, "Odds")).to_have_text(f"{concepts.three_scales(2).odds:.2f}")
    page.get_by_role("slider", name="Intercept").press("ArrowRight")
    expect(stat(page, "Log-odds")).to_have_text("2.500")
    for chart, value in concepts.three_scales(2.5)._asdict().items():
        assert marks_of(page, chart)[-1]["y"] == pytest.approx(value, rel=1e-6)


def test_a_steep_sigmoid_becomes_the_step(page, url):
    visit(page, f"{url}/concepts?tab=activations&score=0.3")
    expect(stat(page, "Sigmoid")).to_have_text(f"{concepts.activations(0.3)['sigmoid'].value:.3f}")
    page.get_by_role("slider", name="Steepness").press("End")
    expect(stat(page, "Sigmoid")).to_have_text("1.000")


def test_the_solver_finishes_from_the_students_fit(playing_page, url):
    page = playing_page
    pets, beta = concepts.Pets.load(), concepts.curve_through(7.0, 4.0)
    by_hand = f"{pets.judge(beta).mean_loss:.3f}"
    visit(page, f"{url}/concepts?tab=by_hand")
    drag(page, "landscape", (5, 1), (7, 4))
    expect(stat(page, "Cross-entropy")).to_have_text(by_hand)
    assert marks_of(page, "costs")[2]["x"] == pytest.approx(
        pets.weights[pets.judge(beta).costliest]
    )
    page.mouse.up()
    page.get_by_role("button", name="Let the solver finish").click()
    last = str(pets.finish(beta).epochs)
    expect(page.locator(PLAYER)).to_have_attribute("data-step", last, timeout=30_000)
    expect(stat(page, "Cross-entropy")).to_have_text(f"{pets.judge(pets.best).mean_loss:.3f}")
    page.get_by_role("button", name="Reset", exact=True).click()
    expect(stat(page, "Cross-entropy")).to_have_text(by_hand)
    page.get_by_role("button", name="Back to my fit").click()
    expect(page.get_by_role("slider", name="Slope")).to_have_attribute("aria-valuetext", "4.00")
    expect(stat(page, "Cross-entropy")).to_have_text(by_hand)


def test_only_squared_error_rises_above_its_chord(page, url):
    visit(page, f"{url}/concepts?tab=losses")
    expect(page.locator("[data-name=squared] .note")).to_contain_text("not convex")
    expect(page.locator("[data-name=cross_entropy] .note")).to_contain_text("stays under")
    drag(page, "push", (-5, 0.5), (4, 0.5))
    expect(page.locator("[data-name=squared] .note")).to_contain_text("stays under")
    expected = concepts.positive_row_loss("squared", [4.0]).value[0]
    assert marks_of(page, "squared")[-1]["y"] == pytest.approx(expected, rel=1e-6)


def test_the_probes_probabilities_sum_to_one(page, url):
    visit(page, f"{url}/concepts?tab=softmax")
    drag(page, "regions", (38, 185), (46, 200))
    shares = concepts.probe(concepts.penguin_run(), 46, 200)[1][:, 0]
    expect(page.locator("[data-name=shares] .note")).to_have_text(
        " + ".join(f"{share:.3f}" for share in shares) + " = 1"
    )


def test_the_derivation_is_typeset(page, url):
    page.goto(f"{url}/concepts?tab=derivation")
    expect(page.locator(".katex")).to_have_count(8, timeout=30_000)
    expect(page.locator(".katex-error")).to_have_count(0)


def test_a_dial_out_of_range_gets_a_message_and_its_default(page, url):
    visit(page, f"{url}/concepts?age=500")
    expect(page.get_by_test_id("stAlert")).to_contain_text("age must be a number from 10 to 80")
    expect(page.get_by_role("slider", name="Age")).to_have_attribute("aria-valuetext", "20")


def test_the_derivation_reads_from_the_back_row(open_page, url):
    page = open_page(width=1920, height=1080)
    page.goto(f"{url}/concepts?tab=derivation&present=true")
    for text in page.get_by_text("8. With an L2 penalty."), page.locator(".katex").last:
        expect(text).to_be_in_viewport()
        assert text.evaluate("text => parseFloat(getComputedStyle(text).fontSize)") >= 18
