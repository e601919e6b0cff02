"""A report on one model: its data, formula, coefficients and evaluation, and how to repeat it."""

from html import escape
from urllib.parse import urljoin

from logitlab.core import InputError, export
from logitlab.core.data.formula import formula, r_code
from logitlab.pages.charts.markup import table
from logitlab.pages.charts.subject import objective_words, positive_words, rows_words, run_words
from logitlab.pages.state.context import Context, resolve
from logitlab.pages.state.link import MODEL_PARAMS, Link
from logitlab.pages.train.loading import loading_code
from logitlab.pages.views import view_of

from .page import Section, publication_html
from .pictures import Budget, picture_of
from .rows import SUMMARIES

_NO_WORDS: dict[str, object] = {"caption": "", "question": "", "answer": "", "choices": []}


def report_disclosure(context: Context) -> str:
    if not context.own:
        return ""
    if context.source.dataset == "drawing":
        return "Its script lists every point of your drawing."
    return f"It holds no row of your table, only {SUMMARIES}."


def report_html(context: Context, folder: str = "") -> str:
    """`folder` is the app's address, to which the report's link leads."""
    model = context.link.only(MODEL_PARAMS).words
    # With more classes, Evaluate opens on all of them, and every panel suits paper.
    judged = "confusion,roc,precision_recall,gain" if context.run().objective.classes == 2 else None
    contents = [
        ("Data", _data_html(context), Link("data", model)),
        ("Model", _model_html(context), None),
        ("Coefficients", "", Link("interpret", model).but(charts="table,meaning,forest,fit")),
        ("Evaluation", "", Link("evaluate", model).but(charts=judged)),
        (
            "How to reproduce it",
            _code_html(context, urljoin(folder, Link(words=model).address)),
            None,
        ),
    ]
    sections = []
    for number, (title, html, link) in enumerate(contents, 1):
        pictures = []
        try:
            if link and (view := view_of(shown := resolve(link, context.tables))):
                pictures.append(picture_of(shown, view, Budget()))
        except InputError as error:
            html += _paragraphs(str(error))
        sections.append(Section(number, 1, _NO_WORDS | {"title": title}, pictures, html))
    title = f"{context.dataset.title}: a model of {context.settings.target}"
    return publication_html(title, "A report from Logit Lab.", sections, is_report=True)


def _paragraphs(*texts: str) -> str:
    return "".join(f"<p>{escape(text)}</p>" for text in texts if text)


def _data_html(context: Context) -> str:
    dataset = context.dataset
    size = "The table has {:,} rows and {:,} columns.".format(*dataset.table.shape)
    return _paragraphs(
        dataset.description, dataset.credit, " ".join([size, *context.run().design.notes])
    )


def _model_html(context: Context) -> str:
    run = context.run()
    parts = ["train", "test"] if len(run.design.test.rows) else ["train"]
    usual_loss = "cross-entropy" if run.objective.loss.convex else ""
    facts = [
        ("Outcome", f"{run.settings.target}; {positive_words(run)}"),
        ("Objective", ", ".join(filter(None, [usual_loss, objective_words(run.settings)]))),
        ("Rows", rows_words(run, parts)),
        ("Run", run_words(run)),
        ("Result", run.diagnosis.explanation),
    ]
    return table(("Formula", formula(run.design, run.settings)), facts)


def _code_html(context: Context, address: str) -> str:
    run, link = context.run(), escape(address)
    needs = " The link does not hold your table: the app asks for it." * bool(context.own)
    script, call = export.script(run, loading_code(context)), r_code(run.design, run.settings)
    return (
        f'<h3>In the app</h3><p><a href="{link}">{link}</a>{needs}</p>'
        f"<h3>In Python</h3><pre>{escape(script)}</pre>"
        "<h3>In R</h3><p>For a data frame <code>d</code>: on all rows, with no penalty.</p>"
        f"<pre>{escape(chr(10).join(call))}</pre>"
    )
