"""A model in R's notation. The text is only shown: Logit Lab never evaluates a formula."""

import json
import re
from collections import Counter
from collections.abc import Container

from ..settings import Settings
from .columns import is_numeric
from .design import Design
from .labels import label_text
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
    lines = _fillings(design, settings) + [
        f"d${_name(f.name)} <- relevel(factor(d${_name(f.name)}), ref = {_text(f.levels[0])})"
        for f in design.encoder.features
        if f.levels
    ]
    rest = f"{_predictors(design)}{_weights(settings)}, data = d"
    if len(design.classes) == 2:
        fit = f"glm({_event(design, settings)} ~ {rest}, family = binomial)"
    else:
        reference = _text(settings.reference_class or design.classes[0])
        outcome = f"relevel(factor({_name(settings.target)}), ref = {reference})"
        fit = f"nnet::multinom({outcome} ~ {rest}, maxit = 1000)"
    return [*lines, f"summary({fit})"]


def _fillings(design: Design, settings: Settings) -> list[str]:
    """Without them, R would drop the rows that have gaps."""
    if not design.has_fillings:
        return []
    return [
        f"d${_name(f.name)}[is.na(d${_name(f.name)})] <- "
        + (_text(f.levels[int(f.typical)]) if f.levels else f"{f.typical:.12g}")
        for f in design.unsplit(settings).encoder.features
        if f.name in design.missing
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
        event = f"ifelse(is.na({target}), NA, {target} %in% c({chosen}))"
    else:
        return f"I({target} == {_text(design.classes[1])})"
    made = read_target(design.table[settings.target], settings).values
    return f"I({event})" if design.classes == made else f"I(!({event}))"


def _counts(design: Design, settings: Settings) -> str:
    successes, other = _name(settings.target), _name(settings.count_column or "")
    sides = [successes, f"{other} - {successes}" if settings.trials else other]
    return f"cbind({', '.join(sides if design.classes[1] == settings.target else sides[::-1])})"


def _weights(settings: Settings) -> str:
    return f", weights = {_name(settings.frequency)}" if settings.frequency else ""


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
