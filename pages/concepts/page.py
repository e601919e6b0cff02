"""Concepts: small explorers, each with data of its own."""

from collections.abc import Sequence

from logitlab.core.ranges import Range
from logitlab.pages.charts.spec import Dial
from logitlab.pages.player.component import Action, play
from logitlab.pages.state.results import shared_shelf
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
WORDS = ("tab", "finish", *(dial.name for _, module in EXPLORERS.values() for dial in module.DIALS))
SIDEBAR = False


def show(work: Workspace) -> None:
    titles = {name: title for name, (title, _) in EXPLORERS.items()}
    tab = controls.tabs(titles | {"derivation": "The derivation"})
    if tab == "derivation":
        derivation.draw()
        return
    explorer = EXPLORERS[tab][1]
    values = _dial_values(work, explorer.DIALS)

    def remember(turned: dict[str, float]) -> None:
        for dial in explorer.DIALS:
            value = turned.get(dial.name, values[dial.name])
            work.view.set(dial.name, None if value == dial.start else value)

    def hand_over(action: Action) -> None:
        remember(action.dials)
        work.view.set("finish", action.name == "finish" or None)
        work.go_to(None)

    is_finishing = tab == "by_hand" and work.view.flag("finish")
    play(
        f"concepts-{tab}",
        shared_shelf(),
        (lambda: by_hand.finishing_show(**values)) if is_finishing else explorer.show,
        variant=tuple(values.values()) if is_finishing else None,
        dials=values,
        on_dials=remember,
        on_action=hand_over,
    )


def _dial_values(work: Workspace, dials: Sequence[Dial]) -> dict[str, float]:
    """The link's values, each moved to the nearest that its dial has."""
    values = {}
    for dial in dials:
        allowed = Range(float(dial.values[0]), float(dial.values[-1]))
        wanted = work.view.number(dial.name, allowed, dial.start)
        values[dial.name] = min((abs(value - wanted), value) for value in dial.values)[1]
    return values
