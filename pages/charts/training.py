"""The Train page's show: six charts on one timeline."""

from dataclasses import dataclass

import numpy as np

from core.analysis.landscape import Landscape
from core.analysis.plane import Plane

from .frames import Frames
from .frontier import frontier_chart
from .landscape import landscape_chart
from .loss import loss_chart
from .ranking import gain_chart, roc_chart
from .readout import equation_html, point_keys, stats_html, status_html
from .show import Show, Timeline
from .sigmoid import sigmoid_chart


@dataclass(frozen=True)
class Stage:
    """What stays the same, whichever steps of the run are shown."""

    kept: Frames
    plane: Plane
    land: Landscape
    log_epochs: bool = False
    log_loss: bool = False


def training_show(stage: Stage, frames: Frames) -> Show:
    run = frames.run
    stepper = run.stepper()
    updates = [(phase.epoch, stepper.updates_in(phase.epoch)) for phase in run.settings.phases]
    # A diverging run's numbers may overflow; the charts leave such values out.
    with np.errstate(all="ignore"):
        return Show(
            [
                frontier_chart(frames, stage.plane),
                sigmoid_chart(frames),
                loss_chart(frames, stage.kept, stage.log_epochs, stage.log_loss),
                landscape_chart(frames, stage.land),
                roc_chart(frames),
                gain_chart(frames),
            ],
            Timeline(frames.positions, updates),
            stats_html=stats_html(frames),
            headline_html=equation_html(frames),
            keys=point_keys(frames),
            footer_html=status_html(run),
        )
