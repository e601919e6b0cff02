"""A model in R's notation. The text is only shown: Logit Lab never evaluates a formula."""

import json
import re
from collections import Counter
from collections.abc import Container, Sequence

import numpy as np

from ..model.class_weights import class_weights
from ..settings import Settings
from .columns import is_numeric
from .design import Design
from .labels import find_label, label_text
from .target import read_target
from .terms import Factor, Term

_RESERVED = {
    *("if", "else", "repeat", "while", "function", "for", "in", "next", "break", "TRUE", "FALSE"),
    *("NULL", "Inf", "NaN", "NA", "NA_integer_", "NA_real_", "NA_complex_", "NA_character_"),
}


def formula(design: Design, settings: Settings) -> str:
    """Such as `default ~ balance + student + balance:student`, with the terms that were fitted."""
    response = _counts(design, settings) if settings.counts_successes else _name(settings.target)
    codes = {
        f.name for f in design.encoder.features if f.levels and is_numeric(design.table[f.name])
    }
    return f"{response} ~ {_predictors(design, codes)}{_weights(settings)}"


def r_code(design: Design, settings: Settings) -> list[str]:
    """Lines of R that fit the model to a data frame `d`: on all rows, and with no penalty."""
    design = design.unsplit(settings)
    references = [
        f"d${_name(f.name)} <- relevel(factor(d${_name(f.name)}), ref = {_text(f.levels[0])})"
        for f in design.encoder.features
        if f.levels
    ]
    weights = []
    if settings.class_weight:
        sizes = np.bincount(design.train.labels)
        found = class_weights(settings.class_weight, design.classes, sizes, settings.target)
        weights = [f"{weight:.12g}" for weight in found]
    call, report = (_glm if len(design.classes) == 2 else _multinom)(design, settings, weights)
    # R would take class weights for counts, and give standard errors that do not hold.
    report = ["coef(fit)"] if weights else report
    return [*_gaps(design, settings.target), *references, f"fit <- {call}", *report]


def _glm(design: Design, settings: Settings, weights: Sequence[str]) -> tuple[str, list[str]]:
    response, of_row = _event(design, settings), None
    if weights and settings.counts_successes:
        response += f" %*% diag(c({weights[1]}, {weights[0]}))"
    elif weights:
        of_row = f"ifelse({response}, {weights[1]}, {weights[0]})"
    options = f"family = {'quasibinomial' if weights else 'binomial'}"
    if settings.frequency:
        # R starts a heavy row at a probability near 0 or 1, and diverges from there.
        options += ", mustart = rep(0.5, nrow(d))"
    model = f"{response} ~ {_predictors(design)}{_weights(settings, of_row)}"
    return f"glm({model}, data = d, {options})", ["summary(fit)"]


def _multinom(design: Design, settings: Settings, weights: Sequence[str]) -> tuple[str, list[str]]:
    """On columns of unlike sizes, nnet's defaults stop early and its `summary` has wrong errors."""
    target, reference = _name(settings.target), settings.reference_class
    first = 0 if reference is None else find_label(design.classes, reference, settings.target)
    outcome = f"relevel(factor({target}), ref = {_text(design.classes[first])})"
    classes = ", ".join(map(_text, design.classes))
    of_row = f"c({', '.join(weights)})[match({target}, c({classes}))]" if weights else None
    model = f"{outcome} ~ {_predictors(design)}{_weights(settings, of_row)}"
    options = "reltol = 0, maxit = 10000, MaxNWts = 1e6, Hess = TRUE"
    return f"nnet::multinom({model}, data = d, {options})", [
        "inverse <- qr.coef(qr(fit$Hessian, tol = 1e-14), diag(nrow(fit$Hessian)))",
        "data.frame(estimate = c(t(coef(fit))), std_error = sqrt(diag(inverse)), "
        "row.names = rownames(inverse))",
    ]


def _gaps(design: Design, target: str) -> list[str]:
    """Fills gaps, or drops their rows before a level that only they have can become a factor's."""

    def is_gap(name: str) -> str:
        column = f"d${_name(name)}"
        # read.csv keeps an empty cell of text.
        return f"is.na({column})" if is_numeric(design.table[name]) else f'{column} %in% c(NA, "")'

    fills = design.encoder.fills
    return [
        f"d <- d[!{is_gap(name)}, ]" for name in design.missing if name == target or not fills
    ] + [
        f"d${_name(f.name)}[{is_gap(f.name)}] <- "
        + (_text(f.levels[int(f.typical)]) if f.levels else f"{f.typical:.12g}")
        for f in design.encoder.features
        if fills and f.name in design.missing
    ]


def _event(design: Design, settings: Settings) -> str:
    """The response of a model of two classes, with the positive class as R's success."""
    if settings.counts_successes:
        return _counts(design, settings)
    target = _name(settings.target)
    if settings.cut is not None:
        event = f"{target} > {settings.cut!r}"
    elif settings.one_vs_rest:
        chosen = ", ".join(map(_text, settings.one_vs_rest))
        event = f"{target} %in% c({chosen})"
    else:
        return f"I({target} == {_text(design.classes[1])})"
    made = read_target(design.table[settings.target], settings).values
    return f"I({event})" if design.classes == made else f"I(!({event}))"


def _counts(design: Design, settings: Settings) -> str:
    successes, other = _name(settings.target), _name(settings.count_column or "")
    sides = [successes, f"{other} - {successes}" if settings.trials else other]
    return f"cbind({', '.join(sides if design.classes[1] == settings.target else sides[::-1])})"


def _weights(settings: Settings, of_class: str | None = None) -> str:
    factors = filter(None, [settings.frequency and _name(settings.frequency), of_class])
    return f", weights = {product}" if (product := " * ".join(factors)) else ""


def _predictors(design: Design, codes: Container[str] = ()) -> str:
    """`codes` names the columns of numbers that stand for categories."""
    return " + ".join(dict.fromkeys(_term(term, codes) for term in design.encoder.terms))


def _term(term: Term, codes: Container[str]) -> str:
    powers = Counter(_factor(part, codes) for part in term.parts)
    if max(powers.values()) == 1:
        return ":".join(powers)
    return f"I({' * '.join(f'{name}^{n}' if n > 1 else name for name, n in powers.items())})"


def _factor(factor: Factor, codes: Container[str]) -> str:
    name = _name(factor.feature)
    function = "factor" if factor.feature in codes else factor.transform
    return f"{function}({name})" if function else name


def _name(name: str) -> str:
    if re.fullmatch(r"[A-Za-z][A-Za-z0-9._]*", name) and name not in _RESERVED:
        return name
    escaped = json.dumps(name, ensure_ascii=False)[1:-1].replace('\\"', '"').replace("`", "\\`")
    return f"`{escaped}`"


def _text(value: object) -> str:
    """JSON's escapes are also R's. R spells its truth values in capitals."""
    text = label_text(value)
    return json.dumps(text.upper() if isinstance(value, bool) else text, ensure_ascii=False)
