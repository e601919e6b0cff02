"""The case of What if, and the curve's held values.

A link writes it as `case=FEATURE,VALUE,FEATURE,VALUE…`.
"""

from collections.abc import Mapping
from functools import partial

import numpy as np

from logitlab.core import InputError, Run
from logitlab.core.analysis.groups import round_value
from logitlab.core.data.encoder import Encoder
from logitlab.core.data.features import Feature
from logitlab.core.data.labels import find_label, label_text
from logitlab.core.link import read_list, read_number, write_number
from logitlab.core.settings import ANY_NUMBER
from logitlab.pages.charts.readout import leading_terms
from logitlab.pages.state.context import Context

MAX_INPUTS = 6  # with more features than this, the user picks which to set

Case = dict[str, float]  # a level is given by its place


def leading_features(run: Run) -> list[str]:
    terms = run.design.encoder.terms
    return list(dict.fromkeys(name for at in leading_terms(run) for name in terms[at].factors))


def case_of(context: Context, encoder: Encoder, preset: Mapping[str, float] = {}) -> Case:
    """The link's case. Where it is silent, `preset` comes before the usual values."""
    features = {feature.name: feature for feature in encoder.features}
    asks_all = len(features) <= MAX_INPUTS
    names = features if asks_all else leading_features(context.run())[:4]
    usual = {name: usual_value(features[name]) for name in names if name in features} | {**preset}
    case = context.params.read("case", partial(_read, features), usual)
    return (usual if asks_all else {**preset}) | case


def checked_value(feature: Feature, value: float) -> float:
    value = float(ANY_NUMBER.checked(feature.name, value))
    if why := feature.why_undefined(np.array([value])):
        raise InputError(why)
    return value


def write_case(features: dict[str, Feature], case: Case) -> list[str]:
    return [word for name, value in case.items() for word in (name, _text(features[name], value))]


def usual_value(feature: Feature) -> float:
    low, typical, high = feature.low, feature.typical, feature.high
    if feature.levels:
        return typical
    if feature.is_two_valued:
        return high if typical > (low + high) / 2 else low
    rounded = round_value(feature, typical, (high - low) / 2)
    if low <= rounded <= high:
        return rounded
    # One far value has made the steps so coarse that the rounding left the data.
    return round_value(feature, typical, min(typical - low, high - typical))


def _text(feature: Feature, value: float) -> str:
    return label_text(feature.levels[int(value)]) if feature.levels else write_number(value)


def _read(features: dict[str, Feature], text: str) -> Case:
    words, case = read_list(text), {}
    if len(words) % 2:
        raise InputError("It must list a feature, then its value, and so on.")
    for name, value in zip(words[::2], words[1::2], strict=True):
        if name not in features:
            raise InputError(f"“{name[:40]}” is not among the model's features.")
        if levels := features[name].levels:
            case[name] = float(find_label(levels, value, name))
        else:
            case[name] = checked_value(features[name], read_number(value))
    return case
