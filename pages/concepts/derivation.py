"""From likelihood to gradient and Hessian, in the notation of the solvers' formulas."""

import streamlit as st

from .steps import STEPS


def draw() -> None:
    sheet = st.container(key="derivation")
    for first in range(0, len(STEPS), 2):
        for index, column in enumerate(sheet.columns(2, gap="large"), first):
            title, formula, reason = STEPS[index]
            column.markdown(f"**{index + 1}. {title}.** {reason}")
            column.latex(formula)
