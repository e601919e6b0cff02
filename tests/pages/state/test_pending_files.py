"""A file is read in a rerun, which goes on beside a newer one if the user does not wait."""

from dataclasses import replace

import pytest

from logitlab.core import InputError, ReadOptions
from logitlab.pages.data.adoption import adopt
from logitlab.pages.data.upload import TABLE, finish_reading
from logitlab.pages.state.files import File
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import uploader

WRONG = File.of("wrong.csv", b"only\none\ncolumn")
RIGHT = File.of("right.csv", b"x,died\n1,0\n2,1\n3,0\n4,1\n")


@pytest.fixture(autouse=True)
def no_rerun(monkeypatch):
    monkeypatch.setattr(uploader.st, "rerun", lambda: None)


@pytest.mark.parametrize("fails", [False, True])
def test_a_file_brought_while_another_is_read_stays(opened, fails):
    work = opened("/data")
    uploader.read_again(work, TABLE, WRONG, ReadOptions())

    def use(file, options):
        uploader.read_again(work, TABLE, RIGHT, ReadOptions())
        if fails:
            raise InputError("No table.")

    uploader.read_pending(work, TABLE, use)
    assert (work.store.pending[TABLE].file, work.store.pending[TABLE].message) == (RIGHT, "")


def test_a_rerun_superseded_while_reading_does_not_change_the_link(opened):
    def stop():
        raise InterruptedError

    tab = opened("/data?dataset=chd")
    work = Workspace(tab.tables, tab.link, stop)
    with pytest.raises(InterruptedError):
        adopt(work, RIGHT, ReadOptions())
    assert work.link is tab.link


def test_a_file_is_taken_up_on_the_page_that_the_user_has_gone_to(opened):
    work = opened("/evaluate?dataset=chd")
    for file in (WRONG, RIGHT):
        uploader.read_again(work, TABLE, file, ReadOptions())
        finish_reading(work)
        assert ["wrong.csv" in message for message in work.messages] == [True] * (file is WRONG)
    assert (work.link.page, work.link.words["file"]) == ("evaluate", "right.csv")


def test_two_quick_changes_to_the_reading_both_hold(opened):
    work, shown = opened("/data"), ReadOptions(separator=",")
    apply = uploader.changing_options(work, TABLE, RIGHT, shown)
    apply(replace(shown, header_row=2))
    apply(replace(shown, decimal="."))
    assert work.store.pending[TABLE].options == replace(shown, header_row=2, decimal=".")
