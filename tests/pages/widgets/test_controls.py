"""What a control makes of the text that is typed into it."""

from types import SimpleNamespace

import pytest

from logitlab.core import InputError
from logitlab.pages.widgets import controls


@pytest.fixture
def typed(monkeypatch):
    """Types into a number menu, and returns the value that it applies."""

    def type_in(text, whole=False):
        applied = []
        monkeypatch.setattr(controls, "select", lambda *given, **_: given[3](text))
        controls.number_menu("Number", (), 7, applied.append, whole=whole)
        return applied

    return type_in


def test_a_number_menu_applies_the_value_that_was_meant_or_refuses(typed):
    assert typed("1.000", whole=True) == typed("1,000", whole=True) == [1000]
    assert typed("0,5") == [0.5]
    for text in ("50,000", "1,000", "50.000"):
        with pytest.raises(InputError, match="could mean"):
            typed(text)


def test_a_widget_that_streamlit_has_forgotten_is_replaced_if_its_value_changes(monkeypatch):
    work, keys = SimpleNamespace(controls={}, handlers={}), []
    monkeypatch.setattr(controls, "workspace", lambda: work)
    monkeypatch.setattr(controls.st, "session_state", {})
    monkeypatch.setattr(controls.st, "toggle", lambda *_, key, **__: keys.append(key))
    for value in (True, True, False):
        controls.switch("Shuffle", value, print)
    assert keys[0] == keys[1] != keys[2]
