from threadpoolctl import threadpool_info, threadpool_limits

import core
from logitlab.core import export, load_dataset, train
from logitlab.core.source import Source


def test_the_script_prints_every_term_and_trains_on_one_thread_as_the_app_does(capsys, monkeypatch):
    def counting_threads(table, settings):
        assert {p["num_threads"] for p in threadpool_info() if p["user_api"] == "blas"} == {1}
        return train(table, settings)

    digits = load_dataset("digits")
    run = train(digits.table, digits.settings.but(epochs=3))
    script = export.script(run, export.built_in_loading(Source("digits")))
    # scikit-learn's optimum is slow to reach, and any fit prints as many rows.
    script = script.replace("logitlab.core", "core").replace("'newton-cholesky'", "'lbfgs'")
    monkeypatch.setattr(core, "train", counting_threads)
    with threadpool_limits(2, "blas"):
        exec(script.replace("tol=1e-10", "tol=1"), {})
    printed = capsys.readouterr().out
    assert "..." not in printed
    assert all(printed.count(f"\n{term} ") == 2 for term in run.coefficients.index)
