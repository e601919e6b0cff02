import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics import log_loss

from logitlab.core import InputError, load_dataset, train
from logitlab.core.analysis.race import MAX_TICKS, MIN_LOSS_GAP, Race, gaps, path_in
from logitlab.core.analysis.racers import affordable, read_racer, write_racer
from logitlab.core.analysis.sweep import MAX_RATES, sweep


def run_on(name, **changes):
    dataset = load_dataset(name)
    return train(dataset.table, dataset.settings.but(**changes))


@pytest.mark.parametrize(
    "changes",
    [
        {"solver": "gd", "learning_rate": 0.1},
        {"start": (0, -1.5, 1e-9), "shuffle": False, "epochs": 10_000},
        {"start": None, "standardize": False},
        {"standardize": ('a;b:c, "d"', "true"), "l2": 0.25},
    ],
)
def test_a_racer_reads_back_as_written(changes):
    assert read_racer(write_racer(changes)) == changes


def test_a_racer_is_read_as_people_type_it():
    assert write_racer({"learning_rate": 0.1, "solver": "gd"}) == "solver:gd;learning_rate:0.1"
    assert read_racer(" solver: GD; learning_rate :0,1; ") == {"solver": "gd", "learning_rate": 0.1}


@pytest.mark.parametrize(
    ("text", "message"),
    [("gd", "Write it as"), ("degree:3", "must be one of"), ("epochs:many", "not a number")],
)
def test_a_bad_racer_is_explained(text, message):
    with pytest.raises(InputError, match=message):
        read_racer(text)


def test_a_ready_made_racer_is_shortened_only_where_it_would_be_slow():
    run = run_on("credit_default")
    assert affordable(run.settings, {"solver": "gd"}, run.objective) == {"solver": "gd"}
    assert affordable(run.settings, {"solver": "sgd"}, run.objective)["epochs"] <= 50


def test_the_distance_is_the_loss_above_the_optimums():
    slow, best = run_on("chd", epochs=5, test_share=0), run_on("chd", solver="auto", test_share=0)
    table = slow.design.table
    loss = log_loss(table["chd"], slow.predict_proba(table))
    assert gaps(slow)[-1] == pytest.approx(loss - 53.676546 / 100, abs=1e-8)
    assert gaps(best)[-1] < 10 * MIN_LOSS_GAP


@pytest.mark.parametrize("against", ["epochs", "updates", "seconds"])
def test_no_racer_is_shown_ahead_of_the_timeline_and_all_finish(against):
    runs = [run_on("pets", solver=name, epochs=900) for name in ("gd", "minibatch", "newton")]
    race = Race.of(runs, against)
    assert len(race.ticks) <= MAX_TICKS + 4
    for times, reached in zip(race.clocks, race.reached, strict=True):
        assert (times[reached] <= race.ticks).all()
        assert (reached[0], reached[-1]) == (0, len(times) - 1)
        assert times[-1] in race.ticks
    if against == "updates":
        assert race.ticks[-1] == 900 * 5  # 75 rows in batches of 16


def test_other_scaling_is_another_objective_only_under_a_penalty():
    racers = [{}, {"standardize": False}, {"l2": 0.1}, {"l2": 0.1, "standardize": False}]
    racers += [{"loss": "squared"}, {"l2": 0.1, "solver": "adam"}]
    assert Race.of([run_on("pets", **each) for each in racers]).objectives == [0, 0, 1, 2, 3, 1]


@pytest.mark.parametrize("name", ["pets", "iris"])
@pytest.mark.parametrize(("l2", "other_l2"), [(0, 0), (0, 0.1), (0.1, 0), (0.1, 0.1)])
def test_a_converted_path_gives_the_same_probabilities(name, l2, other_l2):
    dataset = load_dataset(name)
    # A penalty keeps a redundant column, so the two runs then differ in their terms too.
    table = dataset.table.assign(twice=2 * dataset.table.iloc[:, 0] + 1)
    settings = dataset.settings.but(solver="adam", learning_rate=0.01, epochs=9)
    first = train(table, settings.but(l2=l2))
    other = train(table, settings.but(l2=other_l2, standardize=False))
    converted = first.objective.scores(path_in(first.problem, other))
    own = other.objective.scores(other.history.betas)
    probabilities = first.objective.loss.probabilities
    assert_allclose(probabilities(converted), probabilities(own), atol=1e-9)


@pytest.mark.parametrize(
    ("name", "changes"),
    [("pets", {}), ("pets", {"solver": "sgd"}), ("breast_cancer", {}), ("iris", {})],
)
def test_the_sweep_runs_from_too_slow_through_right_to_diverging(name, changes):
    run = run_on(name, epochs=100, **changes)
    found = sweep(run.settings, run.objective, lambda trial: train(run.design.table, trial))
    assert len(found.runs) <= MAX_RATES
    assert (np.diff(found.rates) > 0).all()
    assert [found.verdicts[at] for at in (0, found.best, -1)] == ["too slow", "right", "diverging"]


def test_a_rate_that_learns_next_to_nothing_is_not_right():
    run = run_on("pets", epochs=100, standardize=False)
    found = sweep(run.settings, run.objective, lambda trial: train(run.design.table, trial))
    assert found.runs[found.best].values[-1] > 0.95 * run.values[0]
    assert "right" not in found.verdicts
