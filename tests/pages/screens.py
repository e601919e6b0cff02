"""The show that a lesson's link gives, and what it displays at the link's frame."""

import html
import re
from dataclasses import dataclass

import numpy as np

from logitlab.core import infer
from logitlab.core.analysis.correlation import correlate
from logitlab.core.analysis.cross_validation import cross_validate
from logitlab.core.analysis.explore import TableProfile, histogram
from logitlab.core.analysis.inference import condition_number
from logitlab.core.analysis.landscape import landscape
from logitlab.core.analysis.paths import choose_strength, coefficient_path
from logitlab.core.analysis.peer import fit_peer
from logitlab.core.analysis.plane import feature_plane, fitted_plane
from logitlab.core.analysis.race import Race
from logitlab.core.analysis.sample import drawn_rows
from logitlab.core.analysis.thresholds import Costs, scored
from logitlab.core.link import read_source
from logitlab.core.training.stepping import Position
from logitlab.pages.charts.frames import Frames
from logitlab.pages.charts.marks import Label, PerFrame
from logitlab.pages.charts.spec import PlayerSpec, Text
from logitlab.pages.compare.charts.entries import entries
from logitlab.pages.compare.charts.peer import peer_spec
from logitlab.pages.compare.charts.race import race_spec
from logitlab.pages.compare.field import field_of, runs_of
from logitlab.pages.concepts.charts.by_hand import finishing_spec
from logitlab.pages.concepts.page import EXPLORERS
from logitlab.pages.data.charts.correlation import components_spec, matrix_spec
from logitlab.pages.data.charts.histograms import histogram_grid
from logitlab.pages.evaluate.charts.folds import Trial, folds_spec
from logitlab.pages.evaluate.charts.threshold import Choices, threshold_spec
from logitlab.pages.interpret.charts.coefficients import coefficients_spec
from logitlab.pages.interpret.charts.paths import STRENGTH_WORDS, Study, paths_spec
from logitlab.pages.state.params import View
from logitlab.pages.state.results import Results
from logitlab.pages.train.charts.training import Stage, training_spec


@dataclass
class Screen:
    show: PlayerSpec
    frame: int

    def now(self, value):
        return value.frames[self.frame] if isinstance(value, PerFrame) else value

    def panel(self, name):
        return next(panel for panel in self.show.panels if panel.name == name)

    @property
    def text(self):
        """Everything that is printed, apart from the axes."""
        show, timeline = self.show, self.show.timeline
        words = [show.stats_html, show.headline_html, show.footer_html]
        places = np.unravel_index(self.frame, [len(d.values) for d in show.sliders] or [10**9])
        words += [slider.labels[at] for slider, at in zip(show.sliders, places, strict=False)]
        words += [f"Epoch {timeline.positions[self.frame].epoch:,}"] if timeline else []
        for panel in show.panels:
            if isinstance(panel, Text):
                words += [panel.title, panel.html]
            else:
                words += [panel.title, panel.note, *(key.label for key in panel.keys)]
                words += [mark.text for mark in panel.marks if isinstance(mark, Label)]
        markup = " ".join(map(self.now, words))
        return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def screen_of(slide):
    """A timeline is at the link's step, or else at its end."""
    view = View(dict(slide.words))
    results = Results.built_in(read_source(slide.words, []))
    settings = results.settings_in(slide.words, False, [])
    step = view.step()
    show = PAGES[slide.page](results, settings, view, step)
    charts = view.names("charts")
    assert set(charts) <= {panel.name for panel in show.panels}
    if show.timeline:
        steps = show.timeline.positions
        return Screen(show.only(charts), steps.index(step or steps[-1]))
    frame, words = 0, slide.words | {"threshold": settings.threshold}
    for slider in show.sliders:
        value = float(words.get(STRENGTH_WORDS.get(slider.name, slider.name), slider.start))
        frame = frame * len(slider.values) + list(slider.values).index(value)
    return Screen(show.only(charts), frame)


def plane_of(run):
    sample, names = drawn_rows(run.design), [f.name for f in run.design.encoder.features]
    if names[2:]:
        return fitted_plane(run.design, sample, run.objective.by_class(run.beta))
    x, y = [*names, None][:2]
    return feature_plane(run.design, sample, run.settings.degree, x, y, run.settings.target)


def train(results, settings, view, step):
    run = results.run(settings)
    kept = Frames.of(run, drawn_rows(run.design), results.dataset.units)
    land = landscape(run.problem, [run.history.betas])
    stage = Stage(kept, plane_of(run), land, microscope=view.flag("microscope"))
    return training_spec(
        stage, Frames.of(run, kept.sample, kept.units, [step or Position(run.epochs)])
    )


def compare(results, settings, view, step):
    if view.words.get("tab") == "peer":
        run = results.run(settings)
        return peer_spec(run, fit_peer(run), "")
    racers = field_of(results, settings, view).settings
    runs = list(runs_of(results, racers).values())
    conditions = [condition_number(run.problem) for run in runs]
    race, sample = Race.of(runs, "epochs"), drawn_rows(runs[0].design)
    return race_spec(race, entries(racers), conditions, plane_of(runs[0]), sample, {})


def evaluate(results, settings, view, step):
    run = results.run(settings)
    if view.words.get("tab") != "folds":
        return threshold_spec("", run, {"test": scored(run, "test")}, Choices(Costs(), None))
    runs = [results.run(settings.but(standardize=False))] * view.flag("scaling") + [run]
    trials = [Trial("", each, cross_validate(each.design, each.settings)) for each in runs]
    return folds_spec("", trials, "accuracy")


def interpret(results, settings, view, step):
    run = results.run(settings)
    if view.words.get("tab") != "paths":
        return coefficients_spec(results.dataset, infer(run), run)
    paths = [coefficient_path(run.design, settings, penalty) for penalty in ("l1", "l2")]
    return paths_spec("", run, [Study(path, choose_strength(path, 2)) for path in paths])


def data(results, settings, view, step):
    table, tab = results.dataset.table, view.words["tab"]
    profile = TableProfile.of(table, settings, {})
    if tab == "histograms":
        return PlayerSpec(
            [histogram_grid([histogram(profile, n, 9) for n in profile.features], {}, [])]
        )
    if tab == "correlations":
        return matrix_spec(correlate(profile), len(table))
    return components_spec(correlate(profile), results.design(settings).class_names, len(table))


def concepts(results, settings, view, step):
    if view.flag("finish"):
        return finishing_spec(float(view.words["midpoint"]), float(view.words["slope"]))
    return EXPLORERS[view.words["tab"]][1].show()


PAGES = {page.__name__: page for page in (train, compare, evaluate, interpret, data, concepts)}
