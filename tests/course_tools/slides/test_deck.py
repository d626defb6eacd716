"""Making a deck from an outline and a page."""

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from course_tools.questions.bank import Option, Question
from course_tools.slides.deck import render_deck
from course_tools.slides.excerpts import get_value_class
from course_tools.slides.outline import SlideError, read_outline

PAGE = rf"""<article><section><h1>1. Means<a class="headerlink">#</a></h1>
<p>The bird’s mean is <span class="output {get_value_class("x.mean()")}">4.5</span> g.</p>
<p><span class="output {get_value_class("n")}">1</span>
<span class="output {get_value_class("n")}">2</span></p>
<div class="plot"><div class="frame" style="--width: 600; --height: 400">
<img alt="Three dots" src="dots.svg"></div></div>
<div class="cell_input"><pre><span class="n">a</span> = 1
b = a &lt; 2
c = 3</pre></div>
<div class="proof theorem admonition" id="theorem-minimum"><section>
<p>It is <a href="x">least</a>.</p>
</section></div>
<div class="proof-body admonition"><p><strong>Step 1: expand.</strong> Multiply out.</p>
<div class="math" id="equation-square"><span class="eqno">(1)</span>\[a^2 &lt; b .\]</div>
<p><strong>Step 2: compare.</strong> It is positive.</p></div>
<div class="concept-question" id="question-parity"><p>Which is even?</p></div>
<section id="exercises"><p>The solution.</p></section></section></article>"""
OPTIONS = (Option("Two", "It halves.", True), Option("Three", "It is odd.", False))
QUESTIONS = {"parity": Question("parity", "", "Which is even?", OPTIONS)}
OUTLINE = """\
# Ignored

## First
:minutes: 0, 3

{figure}`Three dots`

It is {eval}`x.mean()`.

> A note.

## Second
:minutes: 2, 4

{step}`expand`

{step}`compare`

. . .

{code}`a = 1 ... b =`
"""


@pytest.fixture(scope="module")
def render_slides(tmp_path_factory):
    directory = tmp_path_factory.mktemp("deck")
    (directory / "page.html").write_text(PAGE, encoding="utf-8")
    (directory / "dots.svg").write_text("<svg/>")

    def render_outline(text):
        sources = None
        if text is not None:
            (directory / "outline.md").write_bytes(text.encode())
            sources = read_outline(directory / "outline.md")
        deck = render_deck(directory / "page.html", sources, QUESTIONS, "Course")
        return BeautifulSoup(deck, "html.parser")("section")

    return render_outline


def list_texts(slide, selector):
    return [" ".join(element.get_text().split()) for element in slide.select(selector)]


def test_marks_take_their_content_from_the_page(render_slides):
    title, first, second = render_slides(OUTLINE)
    assert list_texts(title, "h1, aside li") == ["1. Means", "First"]
    assert first.img["src"] == "data:image/svg+xml;base64,PHN2Zy8+"
    assert list_texts(first, ".text") == ["It is 4.5."]
    assert list_texts(second, ".text > div") == [
        r"Step 1: expand.(1)\[a^2 < b \]",
        "Step 2: compare.",
        "a = 1 b = a < 2",
    ]
    assert len(second.select(".fragment")) == 2
    assert "Multiply out." in second.aside.get_text()
    assert "A note." in first.aside.get_text()


def test_lesson_without_an_outline_gets_its_figures_theorems_and_questions(render_slides):
    _, figure, theorem, question = render_slides(None)
    assert figure.img["alt"] == "Three dots"
    assert list_texts(theorem, ".theorem") == ["It is least."]
    assert list_texts(question, ".correct") == ["Two"]
    assert "It is odd." in question.aside.get_text()


def test_phrase_is_matched_as_it_is_typed_in_the_source(render_slides):
    _, slide = render_slides("## Title\n{text}`The  bird's`\n{formula}`square`\n")
    assert list_texts(slide, ".text > div > *") == ["The bird’s mean is 4.5 g.", r"(1)\[a^2 < b \]"]


def test_label_names_a_theorem_whose_id_has_a_prefix(render_slides):
    _, slide = render_slides("## Title\n{theorem}`minimum`")
    assert list_texts(slide, ".theorem") == ["It is least."]


def test_outline_as_another_editor_saves_it_is_the_same(render_slides):
    typed = OUTLINE.replace(":minutes: 2, 4", ":Minutes: 2 4").replace(". . .", "...")
    saved = "\ufeff" + typed.replace("## ", "##\xa0").replace("\n", "  \r\n")
    assert list(map(str, render_slides(saved))) == list(map(str, render_slides(OUTLINE)))


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1, max_size=8))
def test_timings_are_consecutive_and_skip_the_cuts(render_slides, minutes):
    _, *slides = render_slides("".join(f"## Slide\n:minutes: {a}, {b}\n" for a, b in minutes))
    for length, durations in zip((50, 80), zip(*minutes, strict=True), strict=True):
        elapsed = 0
        for slide, duration in zip(slides, durations, strict=True):
            expected = f"{elapsed} to {elapsed + duration}" if duration else "cut"
            assert f"Of {length} minutes: {expected}." in slide.aside.get_text()
            elapsed += duration


def test_text_is_never_markup(render_slides):
    text = "<script>x</script> & $</span><b>$"
    _, slide = render_slides(f"## {text}\n\n{text}\n\n> {text}\n")
    assert slide.select("script, b") == []
    assert slide.get_text().count("<script>x</script> &") == 3


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{figure}`Four dots`", "outline.md:2: no figure .* 'Four dots'"),
        ("{text}`The solution`", "no text before the lesson's exercises"),
        ("{text}`mean is 4.5`", "no text"),
        ("{step}`Step`", "matches 2 elements"),
        ("{code}`b = ... a = 1`", "no line of the block contains 'a = 1'"),
        ("{picture}`dots`", "not a mark"),
        ("See {formula}`square`", "a paragraph of its own"),
        ("```{figure} dots\n```", "write the mark as"),
        ("{figure}`dots`\n{figure}`dots`", "one figure"),
        ("{eval}`x.sum()`", "0 values"),
        ("{eval}`n`", "2 values"),
        ("{question}`size`", "no multiple-choice or numerical question 'size'"),
        ("![dots](dots.svg)", "put the image in the lesson"),
        (":minutes: 3", "outline.md:2: give the minutes"),
        ("x" * 1_000_000, "larger than 1,000,000 bytes"),
    ],
    ids=lambda text: text[:30],
)
def test_faulty_slide_is_refused(render_slides, body, cause):
    with pytest.raises(SlideError, match=cause):
        render_slides(f"\n## Title\n{body}\n")
