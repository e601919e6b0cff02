"""scikit-learn is given the very objective of the run."""

import pytest

from logitlab.core import Settings, load_dataset, train
from logitlab.core.analysis.peer import fit_peer, peer_refusal
from tests.core.samples import drawn, table_of


@pytest.mark.parametrize("penalty", [{}, {"l2": 0.05}, {"l1": 0.02}, {"l1": 0.02, "l2": 0.05}])
@pytest.mark.parametrize("classes", [2, 3])
def test_it_agrees_with_a_converged_run(classes, penalty):
    x, y = drawn(classes=classes)
    run = train(table_of(3 * x + 1, y), Settings(target="y", reference_class=1, **penalty))
    peer = fit_peer(run)
    assert (peer.coefficients - run.coefficients).abs().max(axis=None) == peer.largest_difference
    assert peer.largest_difference < 1e-6
    ours, theirs = peer.scores.drop(columns="seconds").to_numpy()
    assert ours == pytest.approx(theirs)
    assert not peer.notes


def test_a_short_run_differs_though_its_optimum_does_not():
    cancer = load_dataset("breast_cancer")
    peer = fit_peer(train(cancer.table, cancer.settings.but(epochs=2)))
    assert peer.difference_at_optimum < 1e-6 < 0.1 < peer.largest_difference
    assert peer.scores.test_accuracy["scikit-learn"] == 137 / 143
    assert peer.call.startswith("LogisticRegression(C=1.0,")


def test_it_says_when_scikit_learn_stops_short():
    x, y = drawn(100, 2)
    run = train(table_of(x + 1000, y), Settings(target="y", l1=0.01, standardize=False))
    assert "saga solver stopped short" in fit_peer(run).notes[0]


@pytest.mark.parametrize(
    ("swaps", "loss", "cause"), [(4, "squared", "squared error"), (0, "cross_entropy", "separated")]
)
def test_there_may_be_nothing_to_compare(swaps, loss, cause):
    pets = load_dataset("pets", swaps=swaps)
    run = train(pets.table, pets.settings.but(loss=loss))
    assert fit_peer(run) is None
    assert cause in peer_refusal(run)
