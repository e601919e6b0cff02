import numpy as np
import pytest
from scipy.spatial.distance import pdist

from logitlab.core import InputError, load_dataset
from logitlab.core.analysis.racers import LINE_UPS, MAX_RACERS
from logitlab.core.data.datasets import DATASETS
from logitlab.core.source import Source
from logitlab.pages.charts.marks import Label
from logitlab.pages.compare.racers import racer_run, racers_of, runs_of
from logitlab.pages.player.packing import pack
from logitlab.pages.state.cache import Cache, CacheScope
from logitlab.pages.state.link import Link
from logitlab.pages.state.results import Results
from logitlab.pages.state.workspace import Workspace
from tests.pages.linking import TABLES, context_at, spec_at


def workspace_on(name, **changes):
    work = Workspace(TABLES, Link("compare"))
    work.choose(Source(name))
    work.change(**{"epochs": 12} | changes)
    return work


def race_of(work, against="epochs", **words):
    link = work.link.but(against=against, **words)
    racers, spec = racers_of(context_at(link)), spec_at(link)
    assert pack(spec)
    assert len(spec.footer_html.frames) == len(spec.timeline.positions)
    return racers, spec


@pytest.mark.parametrize("name", DATASETS)
def test_every_dataset_has_a_race_and_a_sweep(name):
    work = workspace_on(name)
    racers, spec = race_of(work)
    assert (len(racers.settings), racers.refusals) == (5, {})
    assert "running" not in spec.footer_html.frames[-1]
    assert pack(spec_at(work.link.but(tab="sweep", trial_epochs=12)))


@pytest.mark.parametrize("line_up", LINE_UPS)
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("pets", {"loss": "perceptron"}),
        ("pets", {"loss": "squared", "standardize": False, "start": (0, 1, 1)}),
        ("pets", {"learning_rate": 1e6, "l2": 1e6, "epochs": 100}),
        ("chd", {"learning_rate": 1e-12, "epochs": 1, "tolerance": 0, "threshold": 1}),
        ("iris", {"l1": 0.01, "solver": "auto"}),
        ("wine", {"l2": 0}),
    ],
)
def test_every_line_up_can_start_under_awkward_settings(line_up, name, changes):
    work = workspace_on(name, **changes)
    racers, _ = race_of(work, "seconds", race=line_up)
    assert not racers.refusals
    assert 2 <= len(racers.settings) <= MAX_RACERS
    assert pack(spec_at(work.link.but(tab="sweep", trial_epochs=12)))


def test_newton_needs_a_handful_where_descent_needs_over_100000():
    work = workspace_on(
        "pets", standardize=["budget"], test_share=0, learning_rate=0.1, epochs=300_000
    )
    words = {"run1": "solver:gd", "run2": "solver:newton", "run3": "standardize:true"}
    descent, newton = (racer_run(context_at(work.link.but(**words)), n) for n in (1, 2))
    assert (descent.status, newton.status) == ("converged", "converged")
    assert newton.epochs < 10 < 100_000 < descent.epochs
    standings = race_of(work, **words)[1].footer_html.frames[-1]
    assert all(text in standings for text in (f"{descent.epochs:,}", "2,390", "5.89"))
    assert "different objectives" not in standings


def test_a_racer_that_cannot_start_is_named_and_the_others_run():
    work = workspace_on("pets")
    racers, spec = race_of(work, run1="start:1,2", run4="solver:adam")
    assert list(racers.settings) == [4]
    assert "Run 1 cannot start. start has 2 numbers" in spec.headline_html
    with pytest.raises(InputError, match="Run 1 cannot start"):
        race_of(work, run1="solver:newton;l1:0.1")


def test_racers_share_the_time_limit_and_train_never_gets_a_shortened_run(monkeypatch):
    monkeypatch.setenv("LOGITLAB_RUN_SECONDS", "1")
    results = Results(load_dataset("credit_default"), CacheScope(Cache(200)))
    endless = results.dataset.settings.but(solver="sgd", epochs=1_000_000, tolerance=0)
    quick = endless.but(solver="newton", epochs=3)
    runs = runs_of(results, {1: endless, 2: quick})
    assert runs[1].history.ending == "time"
    assert runs_of(results, {1: endless, 2: quick})[1].history is runs[1].history
    assert results.run(endless).history is not runs[1].history
    assert results.run(quick).history is runs[2].history


def test_the_racers_numbers_end_apart_though_their_paths_meet():
    (chart,) = spec_at("/compare?charts=landscape").panels
    numbers = [mark for mark in chart.marks if isinstance(mark, Label)]
    ends = np.array([(mark.x.frames[-1], mark.y.frames[-1]) for mark in numbers])
    assert [mark.text for mark in numbers] == list("12345")
    assert pdist(ends).min() > 0.04 * np.ptp(chart.figure["layout"]["xaxis"]["range"])
