"""Numbers and small pieces of HTML, written the same way everywhere."""

import math
from collections.abc import Iterable, Mapping, Sequence
from html import escape


def number(value: float, digits: int = 3) -> str:
    """To some significant digits, with a true minus sign and no needless exponent."""
    if not math.isfinite(value):
        return "undefined" if math.isnan(value) else "∞" if value > 0 else "−∞"
    if value == 0:
        return "0"
    text = f"{value:#.{digits}g}"
    if "e" in text and 1 <= abs(value) < 1e7:
        text = f"{value:,.0f}"
    return text.rstrip(".").replace("e-0", "e-").replace("e+0", "e+").replace("-", "−")


def fixed(value: float) -> str:
    """To three decimals, as scores between 0 and 1 are compared."""
    return "undefined" if math.isnan(value) else f"{value:.3f}"


def percent(share: float, decimals: int = 1) -> str:
    return "undefined" if math.isnan(share) else f"{share:.{decimals}%}"


def stats(values: Mapping[str, str]) -> str:
    """Large figures, each under a small label. Plain text in, HTML out."""
    return "".join(
        f'<div class="stat"><span>{escape(label)}</span><b>{escape(value)}</b></div>'
        for label, value in values.items()
    )


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """An HTML table of plain texts. The first column names the row."""
    head = "".join(f"<th>{escape(cell)}</th>" if cell else "<td></td>" for cell in header)
    body = "".join(
        f"<tr><th>{escape(first)}</th><td>{'</td><td>'.join(map(escape, rest))}</td></tr>"
        for first, *rest in rows
    )
    return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>"


def button(label: str, action: str) -> str:
    return f'<button type="button" data-action="{escape(action)}">{escape(label)}</button>'


def linear_sum(coefficients: Sequence[float], names: Sequence[str]) -> str:
    """β₀ + β₁·name + …, as HTML. `names` are plain text, one for each slope."""
    slopes = zip(coefficients[1:], names, strict=True)
    return f"<b>{number(coefficients[0])}</b>" + "".join(added_term(*each) for each in slopes)


def added_term(slope: float, name: str) -> str:
    return f" {'−' if slope < 0 else '+'} <b>{number(abs(slope))}</b>·{escape(name)}"
