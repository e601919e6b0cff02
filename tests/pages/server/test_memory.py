"""A page that runs out of memory, on a real server."""

import sys

from tests.benchmarks.student import Student, play_out
from tests.browser.driving import ROOT, serving

APP = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import numpy as np
import streamlit as st
from app import lifespan, main, routes
from logitlab.pages.state import results

prepare = results.prepare
results.prepare = lambda table, s: np.empty(2**55) if s.seed == 13 else prepare(table, s)
app = st.App(main, routes=routes(), lifespan=lifespan)
"""


def test_a_lack_of_memory_is_a_message_that_keeps_the_link(tmp_path):
    async def scene(url):
        student = await Student(url).connect()
        await student.open("/?dataset=chd&seed=13")
        assert ["not enough memory" in error for error in student.errors] == [True]
        assert "seed=13" in student.query
        await student.close()

    (script := tmp_path / "short_of_memory.py").write_text(APP)
    with serving(command=[sys.executable, "-m", "streamlit", "run", str(script)]) as server:
        play_out(scene(server.url))
