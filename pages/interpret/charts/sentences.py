"""One plain sentence for each term, in the data's own units."""

import math
from collections.abc import Mapping, Sequence
from html import escape
from itertools import groupby

import numpy as np

from logitlab.core.analysis.effects import Effect
from logitlab.core.analysis.inference import Inference
from logitlab.core.data.labels import label_text
from logitlab.pages.charts.markup import number

MAX_HIGHER_TERMS = 10  # past this, their sentences only repeat each other


def told(effects: Sequence[Effect]) -> Sequence[Effect]:
    """Those that get a sentence of their own."""
    higher = {effect.term.name for effect in effects if effect.term.factors[1:]}
    if len(higher) <= MAX_HIGHER_TERMS:
        return effects
    return [effect for effect in effects if effect.term.name not in higher]


def amount(value: float) -> str:
    return f"{value:,.10g}".replace("-", "−")


def ratio(log_odds: float, digits: int = 3) -> str:
    """With enough digits to tell it from 1."""
    if 0 < abs(log_odds) < 0.2:
        decimals = min(max(1 - math.floor(math.log10(abs(log_odds))), digits), 7)
        return f"{math.exp(log_odds):.{decimals}f}"
    with np.errstate(over="ignore"):
        return number(float(np.exp(log_odds)), digits)


def step_words(effect: Effect, units: Mapping[str, str]) -> str:
    """“10 kg”, “1 year”, “0.1” or “6 to 7 kg”."""
    unit = units.get(effect.term.name, "")
    if effect.start is not None:
        return f"{amount(effect.start)} to {amount(effect.start + effect.step)} {unit}".strip()
    if effect.step == 1 and len(unit.partition(" ")[0]) > 3:
        first, space, rest = unit.partition(" ")
        unit = first.removesuffix("s") + space + rest
    return f"{amount(effect.step)} {unit}".strip()


def sentences_html(
    inference: Inference,
    effects: Sequence[Effect],
    titles: Sequence[str],
    units: Mapping[str, str],
    conflicts: Mapping[tuple[int, str], float],
) -> str:
    """`conflicts` holds the run's slopes that disagree in sign with the fit on all rows."""
    parts = []
    intercepts = inference.table["estimate"].to_numpy().reshape(len(titles) - 1, -1)[:, 0].tolist()
    by_class = groupby(told(effects), lambda effect: effect.label)
    for (label, group), intercept in zip(by_class, intercepts, strict=True):
        name = escape(titles[label])
        if len(titles) > 2:
            parts.append(f"<h3>{name} against {escape(titles[inference.reference])}</h3>")
        odds = f"the odds of {name}"
        for effect in group:
            own = conflicts.get((label, effect.term.name))
            parts.append(f"<p>{_sentence(inference, effect, odds, units, own)}</p>")
        parts.append(f'<p class="muted">{_intercept(inference, intercept, odds)}</p>')
    if untold := (len(effects) - len(told(effects))) // (len(titles) - 1):
        parts.append(
            f"<p>The {untold:,} powers and products bend the log-odds, and make one feature's "
            "effect depend on another. None can change on its own.</p>"
        )
    if len(inference.design.encoder.features) > 1:
        parts.append(
            '<p class="muted">Each holds the other features still. They are associations in this '
            "table, which need not be causes.</p>"
        )
    size = " few" if len(effects) <= 2 and len(titles) == 2 else ""
    return f'<div class="sentences{size}">{"".join(parts)}</div>'


def _sentence(
    inference: Inference, effect: Effect, odds: str, units: Mapping[str, str], own: float | None
) -> str:
    """`own` is the run's slope, if its sign is another."""
    term, (estimate, low, high) = effect.term, effect.log_odds
    name = f"<strong>{escape(term.name)}</strong>"
    if math.isnan(estimate):
        return f"{name} has no finite estimate, because of the separation."
    interval = "" if math.isnan(low) else f" (95% interval {ratio(low)} to {ratio(high)})"
    outcome = f"multiplies {odds} by <b>{ratio(estimate)}</b>{interval}."
    if effect.is_unclear:
        outcome = (
            f"has <b>no clear effect</b> on {odds}: its 95% interval, {ratio(low)} to "
            f"{ratio(high)}, includes 1, so they may fall, rise or stay the same."
        )
    if effect.start is not None:
        others = ", with the rest at their means," * (len(inference.design.encoder.features) > 1)
        return (
            f"{name} is also in other terms, so it has no one odds ratio: going from "
            f"{escape(step_words(effect, units))}{others} {outcome}"
        )
    if estimate == 0 and own is not None:
        return (
            f"{name} is borderline: the fit on all rows drops it, but your run uses it, with a "
            f"coefficient of {number(own, 4)}."
        )
    if estimate == 0:
        return f"{name} has a coefficient of zero, so it does not change {odds}."
    if own is not None:
        outcome += " Your run gives it the other sign." if own else " Your run drops it."
    if term.factors[1:] and effect.is_unclear:
        return f"{name} has <b>no clear effect</b>: its odds ratio's 95% interval includes 1."
    if term.factors[1:]:
        return f"{name} {_higher_term(term.factors, estimate)}; it cannot change on its own."
    if term.level is not None:
        levels = inference.design.encoder.feature(term.factors[0]).levels or ()
        return f"{name}, rather than {escape(label_text(levels[0]))}, {outcome}"
    step = escape(step_words(effect, units))
    if term.name in units:
        return f"Each extra {step.removeprefix('1 ')} of {name} {outcome}"
    return f"Each rise of {step} in {name} {outcome}"


def _higher_term(factors: Sequence[str], estimate: float) -> str:
    first, *others = map(escape, dict.fromkeys(factors))
    if others:
        return f"makes the effect of {first} depend on {' and '.join(others)}"
    way = (" upwards" if estimate > 0 else " downwards") if len(factors) == 2 else ""
    return f"bends the log-odds{way} along {first}"


def _intercept(inference: Inference, intercept: float, odds: str) -> str:
    if math.isnan(intercept):
        return "The intercept has no finite estimate."
    features = inference.design.encoder.features
    numbers = [feature for feature in features if not feature.levels]
    states = ["every number at 0"] if numbers[1:] else [f"{escape(f.name)} at 0" for f in numbers]
    states += ["every category at its reference level"] * (len(numbers) < len(features))
    beyond = any(not feature.low <= 0 <= feature.high for feature in numbers)
    return (
        f"The intercept: with {' and '.join(states)}, {odds} are {ratio(intercept)}."
        + " No row is like that, so it only anchors the curve." * beyond
    )
