from html.parser import HTMLParser

import pytest

from logitlab.core import InputError
from logitlab.pages.lessons.markup import as_markdown, placeholders, to_html


def html(text):
    return to_html(text, lambda figure: f"<{figure.scope}|{figure.name}|{figure.argument}>")


class Page(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(markup)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, text):
        self.text += text


def test_emphasis_links_formulas_and_figures():
    page = Page(html(r"*a* **b** [c](https://example.org) $\frac{e^z}{2}$ {before.estimate x*y*z}"))
    assert {"em", "strong", "a", "math", "mfrac", "msup"} <= page.tags
    assert page.text.endswith("<before|estimate|x*y*z>")
    assert [figure.name for figure in placeholders(r"$x^{2}$ `{code}` {{a}} {auc}")] == ["auc"]


def test_prices_are_no_formula():
    assert html("from $5 to $10") == "from $5 to $10"


@pytest.mark.parametrize(
    "text",
    [
        "<img src=x onerror=alert(1)> <script>alert(1)</script>",
        "[a](javascript:alert(1)) [b](data:text/html,x) <javascript:alert(1)> [c](//example.org)",
        r"$\text{<img src=x onerror=alert(1)>}$ $\text{</mtext><script>a</script>}$",
        r"$\href{javascript:alert(1)}{x}$ $\style{background:url(//example.org)}{x}$",
    ],
)
def test_nothing_runs_or_loads(text):
    page = Page(html(text))
    assert all(tag.startswith("m") for tag in page.tags)
    assert page.attributes.isdisjoint({"href", "src", "style", "onerror"})


def test_a_picture_is_at_most_a_link():
    assert "img" not in Page(html("![a](https://example.org/a.png)")).tags


@pytest.mark.parametrize("latex", [r"\left( x", "x^", r"\def\a{xx}\a", "x" * 1001])
def test_a_formula_that_cannot_be_drawn_gets_a_message(latex):
    with pytest.raises(InputError, match="formula"):
        html(f"${latex}$")


@pytest.mark.parametrize(
    "text", [r"a*b*c _d_ `e` $x$ $$y$$ [f](https://g.org) <https://h.org> &amp; \* \ ![i](j)"]
)
def test_plain_text_shows_as_typed(text):
    page = Page(html(as_markdown(text + " {{k}} {estimate a_b*c}")))
    assert (page.tags, page.text) == (set(), text + " {k} <|estimate|a_b*c>")
