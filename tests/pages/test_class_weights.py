"""Wherever probabilities are read, the page says what class weights do to them."""

import pytest

from tests.pages.linking import spec_at


@pytest.mark.parametrize(
    "view",
    [
        "/evaluate?tab=calibration",
        *(f"/interpret?tab={tab}" for tab in ("coefficients", "curve", "what_if")),
    ],
)
def test_the_effect_is_said(view):
    address = f"{view}&dataset=credit_default&features=balance"
    said = "“Yes” weighs 10 times as much as one of “No”"
    assert said in spec_at(f"{address}&class_weight=No,0.5,Yes,5").headline_html
    assert "weighs" not in spec_at(f"{address}&class_weight=No,2,Yes,2").headline_html
