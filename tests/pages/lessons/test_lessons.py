import re

import pytest

from logitlab.core import InputError
from logitlab.pages.lessons.format import read_lesson
from logitlab.pages.lessons.library import BUILT_IN, find_lesson
from tests.browser.driving import ROOT
from tests.pages.linking import TABLES, context_at
from tests.pages.screens import slide_texts

# As a lecturer saved it under format 1. It must open, unchanged, in every later release.
FORMAT_1 = """format = 1
title = "Rates"
about = "Step size."

[[scene]]
title = "Slow"
link = "https://example.org/lab/?dataset=pets&solver=gd&learning_rate=0.01&epochs=50&step=7"
charts = ["loss", "landscape"]
caption = "{{β}} after {epochs} epochs"
question = "And faster?"
answer = "{status}"

[[scene.then]]
button = "Try it"
link = "/lab/compare?run1=solver:newton"
caption = "{before.epochs} against {run1.epochs}; {coefficient height}"
"""


def read(text):
    return read_lesson(text.encode())


def texts_of(lesson):
    return [slide_texts(lesson, index, TABLES) for index in range(len(lesson.slides))]


@pytest.mark.parametrize("saved", [FORMAT_1, "\ufeff" + FORMAT_1.replace("\n", "\r\n")])
def test_format_1_opens_whole(saved):
    lesson = read(saved)
    first, second = lesson.slides
    assert (first.link.page, first.link.words["step"], first.link.words["charts"]) == (
        "train",
        "7",
        "loss,landscape",
    )
    assert (second.link.page, second.title, second.part, second.button) == (
        "compare",
        "Slow",
        2,
        "Try it",
    )
    slow, raced = texts_of(lesson)
    assert slow == {
        "caption": "{β} after 50 epochs",
        "question": "And faster?",
        "answer": "stopped",
    }
    assert raced["caption"].startswith("50 against 7; [coefficient: “the model” has no value")


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [
        ('title = "Slow"', "title = Slow", "line 6"),
        ("format = 1", "format = 0", "format = 2"),
        ("question =", "questoin =", r"Scene 1 \(line 5\).*questoin"),
        ('["loss", "landscape"]', '"loss"', "Scene 1.*charts must be a list"),
        ("epochs=50", "epochs=many", "Scene 1.*epochs=many"),
        ("&step=7", "&stop=7", "Scene 1.*stop"),
        ("/lab/compare", "/compair", r"Scene 1, part 2 \(line 13\).*compair"),
        ('link = "/lab/compare?run1=solver:newton"', "", "part 2.*needs a link"),
        ("Step size.", "x" * 200_001, "200 kB"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_file_is_told_where(right, wrong, message):
    with pytest.raises(InputError, match=message):
        read(FORMAT_1.replace(right, wrong))


def test_the_manuals_example_opens():
    example = re.search("```toml\n(.*?)```", (ROOT / "docs/lessons.md").read_text("utf-8"), re.S)
    assert "ends diverged" in texts_of(read(example[1]))[1]["caption"]


def test_a_mounted_folder_adds_lessons(tmp_path, monkeypatch):
    (tmp_path / "week3.toml").write_text(FORMAT_1, encoding="utf-8")
    (tmp_path / "week4.toml").write_bytes("\n\né".encode("cp1252"))
    monkeypatch.setenv("LOGITLAB_LESSONS", str(tmp_path))
    assert find_lesson("week3").title == "Rates"
    with pytest.raises(InputError, match=r"week4\.toml.*Line 3"):
        find_lesson("week4")
    with pytest.raises(InputError, match="no lesson"):
        find_lesson("../lecture")


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_in_lessons_open_with_every_figure(name):
    lesson = find_lesson(name)
    for slide, texts in zip(lesson.slides, texts_of(lesson), strict=True):
        context_at(slide.link)
        assert not re.search(r"[\[{]|undefined", " ".join(texts.values()))


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        (
            "examples",
            "−7.085 1.264 0.623|−17.15 2.876|879 504 129|stalled|0.1962 0.910 508|0.1962 2.452|"
            "diverged|2.452|−5.309 0.1109|143 0.951|0.958 0.991|0.4049|−0.6468|342 0.1142",
        ),
        ("failures", "diverged|falls|stalled|reaches|separated|converged|−9.|1.034"),
    ],
)
def test_presets_quote_the_known_answers(name, figures):
    for texts, expected in zip(texts_of(find_lesson(name)), figures.split("|"), strict=False):
        assert all(figure in texts["caption"] for figure in expected.split()), texts
