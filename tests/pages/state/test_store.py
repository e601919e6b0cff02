import pytest

from logitlab.core import InputError, ReadOptions
from logitlab.core.data.sketch import Sketch
from logitlab.pages.state.files import File, PendingFile
from logitlab.pages.state.store import BLANK, MAX_FILES, MAX_REVISIONS, Store


def file_of(kilobytes, byte=0):
    return File.of("table.csv", bytes([byte]) * kilobytes * 1024)


def tab_with(store, kilobytes, closed_for=0):
    tab = store.new_tab()
    if kilobytes:
        file = file_of(kilobytes)
        tab.files[file.id] = file
    tab.last_open -= closed_for
    return tab


def held(store, tabs):
    return [store.find(tab.token) is tab for tab in tabs]


def test_only_its_own_token_finds_a_tab():
    store = Store(1)
    tabs = [store.new_tab(), store.new_tab()]
    assert held(store, tabs) == [True, True]
    assert len(tabs[0].token) >= 32
    assert store.find("") is store.find(tabs[0].token[:-1]) is None


def test_a_closed_tab_expires_and_an_open_one_never_does():
    store = Store(1)
    tabs = [tab_with(store, 1, closed_for=seconds) for seconds in (50, 150, 150)]
    assert store.expire({tabs[2]}, seconds=100)
    assert held(store, tabs) == [True, False, True]
    # The time of the tab that was open counts from now.
    assert not store.expire(set(), seconds=100)
    assert held(store, tabs) == [True, False, True]


def test_a_closed_tab_with_nothing_in_it_goes_early():
    store = Store(1)
    tab = tab_with(store, 0, closed_for=5)
    assert not store.expire(set(), seconds=100)
    assert held(store, [tab]) == [False]


def test_a_new_file_evicts_closed_tabs_oldest_first_and_no_more_than_needed():
    store = Store(1)
    tabs = [tab_with(store, 600, closed_for=seconds) for seconds in (10, 20, 30)]
    store.admit(store.new_tab(), file_of(600), open_tabs={tabs[2]})
    assert held(store, tabs) == [True, False, True]


def test_a_refused_file_costs_nobody_their_data():
    store = Store(1)
    tabs = [tab_with(store, 1500), tab_with(store, 100, closed_for=10)]
    with pytest.raises(InputError, match="no room"):
        store.admit(store.new_tab(), file_of(1000), open_tabs={tabs[0]})
    assert held(store, tabs) == [True, True]


def test_a_tab_keeps_its_latest_files_and_drawings():
    tab, files = Store(1).new_tab(), [file_of(1, byte) for byte in range(MAX_FILES + 1)]
    tab.files.update({file.id: file for file in files})
    assert set(tab.files) == {file.id for file in files[1:]}
    names = [BLANK]
    for x in range(MAX_REVISIONS + 1):
        names.append(tab.add_revision(Sketch().added(x / 1000, 0.5, 0), names[-1]))
    assert tab.revision(names[1]) is None
    assert tab.revision(names[-1]).parent == names[-2]
    assert len(tab.revisions) == MAX_REVISIONS


def test_a_large_file_is_held_compressed_and_comes_back_whole():
    file = file_of(2000)
    assert len(file.compressed().data) < file.size
    assert file.compressed().compressed().content() == file.content()


def test_the_file_in_use_outlasts_any_number_of_wrong_ones():
    store, right = Store(1), file_of(1)
    tab = store.new_tab()
    tab.hold(right.id, right)
    for byte in range(1, MAX_FILES + 2):
        wrong = file_of(1, byte)
        store.admit(tab, wrong, open_tabs={tab})
        tab.hold(wrong.id, wrong)
        assert tab.held(right.id) is right  # as Undo does


def test_every_kind_of_file_counts_towards_the_bound():
    tab = Store(1).new_tab()
    files = [file_of(100, byte) for byte in range(4)]
    tab.hold("recent", files[0])
    tab.pending["table"] = PendingFile(files[1], ReadOptions())
    tab.to_score, tab.pinned["lesson's"] = (files[2], ReadOptions()), files[3]
    assert tab.bytes == pytest.approx(400 * 1024, rel=0.05)
