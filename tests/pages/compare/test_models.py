"""Kept models: in the link, and in the Models section."""

import re
from dataclasses import replace
from html import unescape

import pytest

from logitlab.core import ReadOptions, load_dataset
from logitlab.core.overrides import read_overrides, write_overrides
from logitlab.core.source import Source
from logitlab.pages.data.adoption import adopt
from logitlab.pages.interpret.views import curve_axes
from logitlab.pages.state.cache import Cache
from logitlab.pages.state.files import File
from logitlab.pages.state.kept import KEYWORDS, kept_models, words_to_keep
from logitlab.pages.state.link import Link
from logitlab.pages.state.store import TabStore
from logitlab.pages.state.tables import Tables
from logitlab.pages.state.workspace import Workspace
from tests.pages.linking import TABLES, context_at, spec_at

MODELS = "/compare?tab=models&dataset="


def text_at(address):
    spec = spec_at(address)
    html = " ".join([spec.headline_html, *(getattr(panel, "html", "") for panel in spec.panels)])
    return " ".join(unescape(re.sub("<[^>]*>", " ", re.sub("</?b>", "", html))).split())


def test_berkeley():
    text = text_at(
        f"{MODELS}berkeley&model1=features:gender&model2=&interactions=gender,department"
    )
    for claim in (
        "Model 2 fits better than model 1",
        "χ² = 763.4027 on 5 df, p < 0.0001",
        "χ² = 20.2043 on 5 df, p = 0.001144",
        "Model 3 has the lowest AIC, 10.2 below model 2",
        "prefers model 2",
        "gender=male 0.6104 (0.0639) −0.09987 (0.0808)",
        "gender + department + gender:department",
    ):
        assert claim in text
    assert text.count("likelihood-ratio χ²") == 2


def test_the_smaller_model_may_come_second():
    larger = "model1=interactions:balance,student;features:balance,student"
    text = text_at(f"{MODELS}credit_default&{larger}&features=balance,student")
    assert "Model 2 is enough" in text
    assert "χ² = 0.2094 on 1 df, p = 0.6472" in text


@pytest.mark.parametrize(
    ("words", "claim"),
    [
        ("pets", "Press Keep this model"),
        ("pets&model1=", "there is one model"),
        ("pets&model1=&l2=0.1", "Model 2 has no AIC, BIC or test, because a penalty"),
        ("pets&model1=features:weight&features=budget", "No model is nested in another"),
        ("pets&model1=loss:perceptron;solver:sgd;epochs:5", "cross-validated accuracy"),
        ("pets&model1=features:<i>", "Model 1 is left out. There is no column “<i>”"),
        ("penguins&model1=features:sex&features=bill_length_mm", "the 333 that they share"),
        ("penguins&model1=target:sex", "it predicts “sex”, not “species”"),
        ("pets&" + "&".join(f"model{n}=l2:{n}" for n in range(1, 7)), "current model is not shown"),
    ],
)
def test_what_the_section_says(words, claim):
    assert claim in text_at(MODELS + words)


def test_a_word_holds_only_what_differs_and_reads_back():
    address = "/?dataset=pets&features=weight&l2=0.5&seed=3&solver=adam&threshold=0.2"
    words = words_to_keep(context_at(address))
    assert words == {"model1": "features:weight;l2:0.5"}
    context = context_at(Link.parse(address).but(**words))
    assert kept_models(context) == {1: context.settings}
    assert words_to_keep(context) == words
    awkward = {"target": 'a;b:"c"', "features": ("x,y", "p;q", "__import__('os')")}
    assert read_overrides(write_overrides(awkward, KEYWORDS), KEYWORDS, "", "") == awkward


def test_a_bad_word_gets_a_message():
    context = context_at("/?model1=colour:red&model2=degree:99&model3=l1:0.1&solver=newton")
    assert list(kept_models(context)) == [3]
    assert list(context.params.invalid) == ["model1", "model2"]


def test_kept_models_stay_with_their_table():
    work = Workspace(TABLES, Link.parse("/?dataset=pets&model1=degree:2"))
    work.change(features=["weight"])
    work.go_to_page("evaluate")
    work.choose(Source("pets").with_option("swaps", 2))
    assert work.context.link.words["model1"] == "degree:2"
    work.choose(Source("chd"))
    assert "model1" not in work.context.link.words


def test_an_upload_keeps_its_models_until_another_table_comes():
    work = Workspace(replace(TABLES, own=TabStore(lambda: Cache(20))), Link("compare"))
    table = load_dataset("pets").table

    def upload(name, rows, **options):
        adopt(work, File.of(name, rows.to_csv(index=False).encode()), ReadOptions(**options))
        return work.context.link.words.get("model1")

    upload("pets.csv", table)
    work.change(target="species", features=["weight"])
    work.set(tab="models", **words_to_keep(work.context))
    word = work.link.words["model1"]
    assert word.startswith("target:species;features:weight")
    work.change(features=["weight", "budget"])
    assert "on 1 df" in spec_at(work.link, work.tables).panels[0].html
    assert upload("pets.csv", table, missing=("999",)) == word
    assert upload("pets.csv", table[1:]) == word
    work.choose(Source("chd"))
    work.choose(Source("upload"))
    assert work.context.link.words["model1"] == word
    assert upload("chd.csv", load_dataset("chd").table) is None


def test_compare_opens_on_the_models_once_one_is_kept():
    link = "/compare?dataset=berkeley&model1=features:gender"
    assert "763.4027" in text_at(link)
    assert spec_at(f"{link}&tab=race").timeline and spec_at("/compare").timeline


def test_the_curves_open_on_the_interaction():
    link = "/interpret?dataset=credit_default&tab=curve&interactions=student,income"
    assert curve_axes(context_at(link)) == ("income", "student")


def test_a_kept_model_holds_no_matrix():
    address, sizes = f"{MODELS}blobs&size=5000&degree=10&l2=0.01&folds=2&model1=degree:10", []
    for more in ("", "&model2=degree:9;l2:0.01&model3=degree:11;l2:0.01"):
        spec_at(f"{address};l2:0.1{more}", Tables(cache := Cache(200)))
        sizes.append(cache.bytes)
    assert sizes[1] - sizes[0] < 5000 * 54 * 8 / 2


def test_a_reason_that_models_share_is_given_once():
    text = text_at(f"{MODELS}pets&model1=l2:1&model2=&model3=l2:0.5&l2=0.1")
    assert "Each of models 1, 3 and 4 has no AIC, BIC or test, because a penalty" in text
    assert text.count("no AIC") == 1
