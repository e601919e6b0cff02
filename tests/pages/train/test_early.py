"""Charts before the optimum is known."""

from logitlab.pages.train import views
from logitlab.pages.train.context import find_outcome
from logitlab.pages.views import packed, spec_of
from tests.pages.linking import context_at


def test_an_early_view_needs_no_optimum_and_never_stands_for_the_whole_one():
    context = context_at("/?dataset=blobs&size=310&classes=4&degree=3&l2=0&epochs=7")
    run, early = context.run(), views.view(context, early=True)
    assert not find_outcome(context.results, run, seconds=-1)
    assert "Finding the optimum" in spec_of(context, early).footer_html
    first = packed(context, early)
    assert early.remedy("start", {}) is None
    assert "likeliest" not in vars(run.problem)

    assert find_outcome(context.results, run)
    assert find_outcome(context.results, context.run(), seconds=-1)
    whole = views.view(context)
    assert run.status in spec_of(context, whole).footer_html
    assert packed(context, whole).id != first.id
