import math

import pytest

from logitlab.pages.charts.marks import PerFrame
from logitlab.pages.concepts.views import QUERY_PARAMS, SECTIONS
from logitlab.pages.player.packing import pack

EXPLORERS = {name: section for name, section in SECTIONS.items() if section[1]}


def moving_parts(value):
    if isinstance(value, PerFrame):
        yield value
    elif isinstance(value, list | tuple):
        for item in value:
            yield from moving_parts(item)
    elif hasattr(value, "__dict__"):
        yield from moving_parts(list(vars(value).values()))


@pytest.mark.parametrize("name", EXPLORERS)
def test_an_explorer_is_light_and_has_a_frame_for_every_stop_of_its_sliders(name):
    spec = EXPLORERS[name][1].build_spec()
    frames = math.prod(len(slider.values) for slider in spec.sliders)
    assert {len(part.frames) for part in moving_parts(spec)} == {frames}
    assert all(slider.start in slider.values for slider in spec.sliders)
    assert len(pack(spec)) < 300_000


def test_no_two_sliders_share_a_word():
    assert len(set(QUERY_PARAMS)) == len(QUERY_PARAMS)
