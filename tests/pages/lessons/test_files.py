import tracemalloc

import pytest

from logitlab.core import InputError
from logitlab.pages.lessons.format import read_lesson
from logitlab.pages.lessons.library import find_lesson

LESSON = 'format = 1\ntitle = "T"\n[[scene]]\ntitle = "S"\nlink = "/"\n'


def test_a_huge_file_in_the_folder_is_not_read_whole(tmp_path, monkeypatch):
    with (tmp_path / "huge.toml").open("wb") as file:
        file.truncate(2**30)
    monkeypatch.setenv("LOGITLAB_LESSONS", str(tmp_path))
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match="at most 200 kB"):
            find_lesson("huge")
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("line", ["caption = {}", "charts = [0x{}]"])
def test_a_very_long_integer_gets_a_message(line):
    with pytest.raises(InputError, match="in quotes"):
        read_lesson((LESSON + line.format("9" * 5000)).encode())
