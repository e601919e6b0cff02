"""What the Data page says about how a file was read."""

import io

import pandas as pd
from streamlit.testing.v1 import AppTest

from logitlab.core.data.reading import ReadOptions, read_file
from logitlab.pages.data.reading import reading_summary


def test_the_summary_counts_to_the_sheet_that_was_read():
    file = io.BytesIO()
    with pd.ExcelWriter(file) as writer:
        for name in ("first", "second"):
            pd.DataFrame({"x": [1, 2], "y": [0, 1]}).to_excel(writer, sheet_name=name, index=False)
    reading = read_file(file.getvalue(), ReadOptions(sheet="second"))
    assert "“second”, 2 of 2" in reading_summary(reading)


def skipped_rows_page():
    import streamlit as st

    from logitlab.core.data.reading import ReadOptions, read_file
    from logitlab.pages.data.reading import skipped_rows

    options = st.session_state.setdefault("options", ReadOptions())
    reading = read_file(b"Trial\ng,x\na,10\nb,20\na,30\nb,40\nTotal,100\n", options)
    st.text(len(reading.table))
    skipped_rows(options, reading, lambda new: st.session_state.update(options=new))


def test_skipped_rows_are_listed_and_one_click_brings_them_back():
    page = AppTest.from_function(skipped_rows_page, default_timeout=30).run()
    assert page.dataframe[0].value.to_numpy().tolist() == [
        [1, "Trial", "above the table"],
        [7, "Total, 100", "a total of other rows"],
    ]
    assert page.text[0].value == "4"
    assert page.button[0].click().run().text[0].value == "5"
    assert page.button[0].click().run().text[0].value == "4"
