import pytest

from logitlab.core import InputError
from logitlab.pages.state.link import PAGES, Link


@pytest.mark.parametrize("page", PAGES)
def test_any_text_comes_back_from_the_address(page):
    link = Link(page, {"target": "a&b=c #1 + 5% é/?", "features": "", "x": " 日本\n"})
    assert Link.parse(link.address) == link


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("?step=1", "train"),
        ("https://example.org/lab/?step=1", "train"),
        ("https://example.org/lab/evaluate?step=1", "evaluate"),
        (" /data/?step=1 ", "data"),
    ],
)
def test_the_page_is_found_under_any_folder(address, page):
    assert Link.parse(address) == Link(page, {"step": "1"})


@pytest.mark.parametrize("address", ["/evalute?step=1", "http://[oops/"])
def test_an_address_with_no_page_is_refused(address):
    with pytest.raises(InputError, match="its link"):
        Link.parse(address)


def test_the_lesson_is_written_first_and_the_position_last():
    link = Link.parse("/?step=3&dataset=chd&scene=2&lesson=lecture")
    assert link.address == "./?lesson=lecture&scene=2&dataset=chd&step=3"


def test_values_are_written_as_the_manual_says_and_none_removes():
    link = Link("data", {"x": "age"})
    changed = link.but(x=None, edit=False, step=0, l2=0.5, charts=["a,b", "c"])
    assert changed.words == {"edit": "false", "step": "0", "l2": "0.5", "charts": '"a,b",c'}
    assert link.words == {"x": "age"}


def test_another_model_leaves_the_view_and_nothing_of_the_old_model():
    link = Link.parse("/evaluate?dataset=upload&table=abc&l2=1&tab=folds")
    assert link.with_model({"dataset": "chd"}).words == {"dataset": "chd", "tab": "folds"}


def test_only_words_that_nothing_reads_are_unknown():
    link = Link.parse("/?epochs=3&embed=true&tab=a&step=1&charts=loss&epohcs=3")
    assert link.unknown_words(["tab"]) == ["epohcs"]
