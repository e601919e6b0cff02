"""What carries over from one upload to the next, and what does not."""

from logitlab.core import ReadOptions
from logitlab.pages.data.adoption import adopt
from logitlab.pages.state.files import File
from logitlab.pages.train import views
from logitlab.pages.train.page import _previous_loss
from tests.pages.state.test_workspace import csv_file


def test_the_last_run_is_not_that_of_another_table_with_the_same_target(opened):
    work = opened("/")

    def last_runs():
        return len(_previous_loss(work, views.train_context(work.context, False)))

    for seed in range(2):
        adopt(work, csv_file("ward.csv", seed), ReadOptions())
        assert last_runs() == 0
        with work.action():
            work.change(solver="gd", learning_rate=0.1 + seed)
        assert last_runs() == 1


def test_only_a_file_with_the_same_columns_is_read_as_the_last_was(opened):
    work, rows = opened("/data"), "-999,0\n30,1\n40,0\n50,1\n60,0\n"
    adopt(work, File.of("a.csv", f"age,y\n{rows}".encode()), ReadOptions(missing=("-999",)))
    adopt(work, File.of("b.csv", f"age,y\n{rows}70,1\n".encode()), ReadOptions())
    assert work.dataset.table["age"].min() == 30
    adopt(work, File.of("c.csv", f"balance,y\n{rows}".encode()), ReadOptions())
    assert work.dataset.table["balance"].min() == -999
