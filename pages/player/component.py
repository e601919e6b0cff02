"""Puts a show on the page, and answers its player."""

import json
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import streamlit as st

from logitlab.core.training.stepping import Position
from logitlab.pages.charts.spec import Chart, Overlay, PlayerSpec
from logitlab.pages.server.static import addresses, browser_file
from logitlab.pages.state.cache import CacheScope
from logitlab.pages.state.workspace import workspace
from logitlab.pages.widgets.callbacks import releasable

from .packing import fingerprint, pack


@dataclass(frozen=True)
class Action:
    """A click on a `data-action` element, or a click or drag on a chart with an `action`."""

    name: str
    sliders: dict[str, float]
    x: float = 0.0
    y: float = 0.0
    handle: Sequence[float] | None = None  # x and y of the one of its `handles` that was hit
    moved: bool = False  # it was dragged to x, y


@dataclass(frozen=True)
class _Packed:
    id: str
    content: bytes
    has_timeline: bool
    titles: dict[str, str]  # of all its panels, chosen or not


def play(
    name: str,
    scope: CacheScope,
    build: Callable[[], PlayerSpec],
    *,
    variant: Hashable = None,
    restart: Hashable = None,
    at: Position | None = None,
    replay: Callable[[Position, bool], PlayerSpec] | None = None,
    overlays: Sequence[Overlay] = (),
    on_sliders: Callable[[dict[str, float]], None] | None = None,
    on_action: Callable[[Action], None] | None = None,
    sliders: dict[str, float] | None = None,
) -> None:
    """Show `build()`, which is called only if `shelf` lacks this `name` and `variant`.

    The player keeps its place until `restart` changes or a link is opened. Then a timeline goes to
    the workspace's step, or to `at`, or else plays from the start; sliders go to `sliders` by name, or
    else to their own start. `replay(position, by_update)` makes the frames round a step that the
    show lacks. `on_dials` hears of sliders let go; the page is not rerun. After `on_action`, it is.
    """
    work = workspace()
    chosen, settings = work.view.names("charts"), work.settings

    def packed_spec() -> _Packed:
        whole = build()
        show = whole.only(chosen)
        if work.presenting:
            show = replace(show, row_height=None)
        content = pack(show)
        titles = {panel.name: panel.title for panel in whole.panels}
        return _Packed(fingerprint(content), content, show.timeline is not None, titles)

    packed = scope.get(("show", name, variant, chosen, work.presenting), packed_spec)
    work.panels |= packed.titles
    token = fingerprint(repr((restart, work.jumps)).encode())
    key = f"player-{name}"
    heard: list[dict[str, Any]] = []

    def hear() -> None:
        # An event can arrive just after its player has left the page.
        event = st.session_state.get(key, {}).get("event")
        if not event:
            return
        heard[:] = [event]
        work.edited = True
        is_of_this_run = event.get("token") == token
        if is_of_this_run and packed.has_timeline and work.settings is settings:
            work.plays_on = False
            work.view.set("by", "update" if event["byUpdate"] else None)
            work.step = Position(*map(int, event["position"])) if event["position"] else None
        if is_of_this_run and on_sliders and event["sliders"]:
            on_sliders(event["sliders"])
        actions = [(time, action) for time, action in event["actions"] if time > work.last_action]
        if on_action and actions:
            for work.last_action, action in actions:
                with work.reporting():
                    on_action(Action(sliders=event["sliders"], **action))
            st.rerun()

    @st.fragment
    def player() -> None:
        event = heard.pop() if heard else {}
        is_current = event.get("has") == packed.id
        reel = b""
        if replay and work.step and is_current and event["needs"]:
            reel = pack(_moving_parts(replay(work.step, event["byUpdate"]).only(chosen)))
        parts = [b"" if is_current else packed.content, pack(overlays) if overlays else b"", reel]
        by_update = work.view.words.get("by") == "update" or bool(work.step and work.step.update)
        cue = {"position": work.step or at, "byUpdate": by_update, "sliders": sliders or {}}
        cue["playing"] = work.plays_on
        envelope = {"id": packed.id, "token": token, "cue": cue, "large": work.presenting}
        envelope |= {"done": work.last_action, "sizes": [len(part) for part in parts]}
        header = json.dumps(envelope).encode()
        message = len(header).to_bytes(4, "little") + header + b"".join(parts)
        _component()(key=key, data=message, on_event_change=releasable(key, hear))
        if event:
            work.write_link()

    player()


def _moving_parts(show: PlayerSpec) -> PlayerSpec:
    panels = [
        replace(panel, figure={}, terrain=None) if isinstance(panel, Chart) else panel
        for panel in show.panels
    ]
    return replace(show, panels=panels)


@cache
def _component() -> Callable[..., Any]:
    loader = browser_file("loader.js")
    for name, address in addresses().items():
        loader = loader.replace(f"{name.upper()}_ADDRESS", address)
    # Plotly's styles are global, so it cannot live in a shadow root.
    return st.components.v2.component("logitlab_player", js=loader, isolate_styles=False)
