"""Concepts: small explorers, each with data of its own."""

from collections.abc import Sequence

from logitlab.core.ranges import Range
from logitlab.pages.charts.spec import Slider
from logitlab.pages.player.component import Action, play
from logitlab.pages.state.results import shared_scope
from logitlab.pages.state.workspace import Workspace
from logitlab.pages.widgets import controls

from . import derivation
from .charts import activations, by_hand, line, losses, scales, softmax

EXPLORERS = {
    "line": ("Why not a line?", line),
    "scales": ("Three scales", scales),
    "activations": ("Hard or soft", activations),
    "by_hand": ("Fit by hand", by_hand),
    "losses": ("Two losses", losses),
    "softmax": ("Softmax", softmax),
}
WORDS = (
    "tab",
    "finish",
    *(slider.name for _, module in EXPLORERS.values() for slider in module.SLIDERS),
)
SIDEBAR = False


def show(work: Workspace) -> None:
    titles = {name: title for name, (title, _) in EXPLORERS.items()}
    tab = controls.tabs(titles | {"derivation": "The derivation"})
    if tab == "derivation":
        derivation.draw()
        return
    explorer = EXPLORERS[tab][1]
    values = _dial_values(work, explorer.SLIDERS)

    def remember(turned: dict[str, float]) -> None:
        for slider in explorer.SLIDERS:
            value = turned.get(slider.name, values[slider.name])
            work.view.set(slider.name, None if value == slider.start else value)

    def hand_over(action: Action) -> None:
        remember(action.sliders)
        work.view.set("finish", action.name == "finish" or None)
        work.go_to(None)

    is_finishing = tab == "by_hand" and work.view.flag("finish")
    play(
        f"concepts-{tab}",
        shared_scope(),
        (lambda: by_hand.finishing_spec(**values)) if is_finishing else explorer.show,
        variant=tuple(values.values()) if is_finishing else None,
        sliders=values,
        on_sliders=remember,
        on_action=hand_over,
    )


def _dial_values(work: Workspace, sliders: Sequence[Slider]) -> dict[str, float]:
    """The link's values, each moved to the nearest that its slider has."""
    values = {}
    for slider in sliders:
        allowed = Range(float(slider.values[0]), float(slider.values[-1]))
        wanted = work.view.number(slider.name, allowed, slider.start)
        values[slider.name] = min((abs(value - wanted), value) for value in slider.values)[1]
    return values
