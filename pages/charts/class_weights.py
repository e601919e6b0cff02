"""What class weights do to the probabilities, for every place that shows them."""

from logitlab.core import Run
from logitlab.core.training.problem import Problem

from .names import shorten
from .subject import notice_html


def weights_effect(problem: Problem) -> str:
    """Plain text. Nothing unless the classes' weights differ and the model has probabilities."""
    weights, objective = problem.class_weights, problem.objective
    if weights is None or not objective.is_weighted or not objective.loss.has_probabilities:
        return ""
    heavy, light = (
        shorten(problem.design.class_names[index], 24)
        for index in (weights.argmax(), weights.argmin())
    )
    ratio = float(f"{weights.max() / weights.min():.3g}")
    one = "An individual" if problem.design.has_counts else "A row"
    return (
        f"{one} of “{heavy}” weighs {ratio:,.15g} times as much as one of “{light}”, so the "
        f"probabilities of “{heavy}” are higher than the data bear out."
    )


def weights_notice_html(run: Run) -> str:
    effect = weights_effect(run.problem)
    return effect and notice_html(effect)
