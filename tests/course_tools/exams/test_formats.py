"""Read each format back, and mark responses as a person or the service would."""

import io
import re
import zipfile
from decimal import Decimal
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from course_tools.exams.markup import render_markup
from course_tools.exams.options import FORMATS, MAX_MINUTES, ExamOptions
from course_tools.exams.pipeline import create_exam, render_files
from course_tools.exams.tolerances import get_interval
from course_tools.questions.variants import NumericalVariant
from tests.course_tools.exams.samples import render_exam, solve_prompt

# A key has no simpler form to shrink to, and each example starts MathJax.
seeded = settings(derandomize=True, max_examples=4, deadline=None, phases=[Phase.generate])
keys = st.text().map(lambda text: f"course-key-{text}")
LITERAL_TEXT = "<b>&</b>, ]]>, 5% and $3 stays text.\nGROUP\n% 1. = 2"
TITLE = "/A/B <i> & </style> {x}"


def parse_html(content):
    return BeautifulSoup(content, "html.parser")


def list_responses(prompt):
    """Return numerical responses, each with whether the course's rule accepts it."""
    answer, decimals = solve_prompt(prompt)
    exact, unit = Decimal(str(answer)), Decimal(1).scaleb(-decimals)
    responses = [exact.quantize(unit) + step * unit for step in range(-2, 3)]
    off_grid = [] if decimals else [(exact + Decimal("0.2"), False)]
    return [(response, abs(response - exact) < unit) for response in responses] + off_grid


def read_qti(content):
    """Return the zip's assessment and its metadata, without namespaces."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        texts = [archive.read(name) for name in archive.namelist() if name.endswith(".xml")]
    _, metadata, assessment = (
        ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", t)) for t in texts
    )
    return assessment, metadata


@seeded
@given(key=keys)
def test_marking_grid_matches_each_paper(sample_entries, key):
    _, files = render_exam(sample_entries, key, "html", version_count=5)
    columns = {}
    for grid in parse_html(files["answer-key.html"]).select(".grid"):
        rows = [row.select("th, td")[2:] for row in grid.select("tr")]
        columns |= {heading.text: cells for heading, *cells in zip(*rows, strict=True)}
    for letter in "ABCDE":
        paper = parse_html(files[f"paper-{letter}.html"])
        cells = columns[paper.title.text.removeprefix("Exam: Version ")]
        for question, cell in zip(paper.select(".question"), cells, strict=True):
            if "choice" in question["class"]:
                (option,) = (li for li in question.select("li") if li.p.text == "2")
                assert option.span.text == f"({cell.b.text})"
            elif "numerical" in question["class"]:
                answer, decimals = solve_prompt(question.text)
                assert abs(float(cell.b.text.replace("−", "-")) - answer) <= 0.00501
                if decimals:
                    lower, upper = map(Decimal, cell.small.text.replace("−", "-").split(" to "))
                    for response, is_right in list_responses(question.text):
                        assert (lower <= response <= upper) == is_right


def test_paper_is_self_contained_and_has_no_answer(sample_entries):
    _, files = render_exam(sample_entries, "course-key", "html", title=TITLE)
    answer_key, paper = files["answer-key.html"].decode(), files["paper-A.html"].decode()
    assert "SECRET" in answer_key
    assert "with its answer, on the lesson’s page" in answer_key
    assert not re.search("SECRET|hint-|course-key", paper)
    # Only the key has a formula with the digit 1.
    assert "mjx-c31:" in answer_key
    assert "mjx-c31:" not in paper
    document = parse_html(paper)
    assert not document.select("script, link, img, i")
    assert set(re.findall(r'url\("(.{5})', paper)) == {"data:"}
    assert "font-family: MJXTEX-I;" in paper
    assert document.h1.text == TITLE
    assert LITERAL_TEXT in document.text
    assert "Total: 8 points" in document.text


@seeded
@given(key=keys)
def test_moodle_marks_by_the_course_rule(sample_entries, key):
    _, files = render_exam(sample_entries, key, "moodle", version_count=5, title=TITLE)
    quiz = ElementTree.fromstring(files["moodle.xml"])
    assert [question.get("type") for question in quiz] == [
        *["category", "multichoice"],
        *["category", *["numerical"] * 5] * 2,
        *["category", "essay"],
    ]
    path = re.split(r"(?<!/)/(?!/)", quiz[0].findtext("category/text"))
    assert [name.replace("//", "/").strip() for name in path] == [
        "top",
        "/A/B ‹i› & ‹/style› {x}",
        "01 hint-even",
    ]
    assert LITERAL_TEXT in parse_html(quiz[1].findtext("questiontext/text")).text
    assert quiz[1].findtext("answer[@fraction='100']/text").strip() == "<p>2</p>"
    assert r"\(1 + 1\)" in quiz[1].findtext("answer[@fraction='100']/feedback/text")
    assert "collects the terms" in quiz[-1].findtext("graderinfo/text")
    assert quiz[-1].findtext("defaultgrade") == "3"

    def match_answer(question, response):
        for answer in question.iter("answer"):
            distance = abs(float(response) - float(answer.findtext("text")))
            if distance <= float(answer.findtext("tolerance")) + 1e-14:
                return answer.get("fraction"), answer.findtext("feedback/text")
        return "0", ""

    for question in quiz.findall("question[@type='numerical']"):
        prompt = question.findtext("questiontext/text")
        for response, is_right in list_responses(prompt):
            assert (match_answer(question, response)[0] == "100") == is_right
        if match := re.search(r"Divide (-?\d+) by (\d+)", prompt):
            fraction, feedback = match_answer(question, int(match[1]) * int(match[2]))
            assert (fraction, "the product" in feedback) == ("0", True)


@seeded
@given(key=keys)
def test_canvas_marks_by_the_course_rule(sample_entries, key):
    _, files = render_exam(sample_entries, key, "canvas", version_count=5, title=TITLE)
    assessment, metadata = read_qti(files["canvas.zip"])
    assert metadata.findtext("title") == TITLE
    assert metadata.findtext("points_possible") == "8.0"
    groups = assessment.findall("assessment/section/section")
    assert [len(group.findall("item")) for group in groups] == [1, 5, 5, 1]
    assert [group.findtext(".//points_per_item") for group in groups] == ["1", "2", "2", "3"]
    assert {group.findtext(".//selection_number") for group in groups} == {"1"}
    assert len({item.get("ident") for item in assessment.iter("item")}) == 12
    choice = groups[0].find("item")
    assert LITERAL_TEXT in parse_html(choice.findtext("presentation/material/mattext")).text
    identifier = choice.findtext(".//respcondition[setvar]//varequal")
    assert choice.findtext(f".//response_label[@ident='{identifier}']//mattext") == "<p>2</p>\n"
    assert "LaTeX: 1 + 1" in choice.findtext(f"itemfeedback[@ident='{identifier}_fb']//mattext")
    assert "collects the terms" in groups[3].findtext(".//itemfeedback//mattext")
    for item in [*groups[1].iter("item"), *groups[2].iter("item")]:
        prompt = parse_html(item.findtext("presentation/material/mattext"))
        # Canvas keeps the exact value, and takes the margin from the upper limit.
        exact = Decimal(item.findtext(".//or/varequal"))
        margin = Decimal(item.findtext(".//varlte")) - exact
        for response, is_right in list_responses(prompt.text):
            assert (abs(response - exact) <= margin) == is_right
        if "Divide" in prompt.text:
            assert unquote(unquote(prompt.img["src"])) == r"/equation_images/x < 5\% \& y?scale=1"
            assert "the product" in item.findtext("*[@ident='general_incorrect_fb']//mattext")


@settings(derandomize=True, max_examples=300)
@given(hundredths=st.integers(-(10**6), 10**6), decimals=st.integers(1, 8))
def test_interval_is_less_than_one_unit_wide_on_each_side(hundredths, decimals):
    unit = Decimal(1).scaleb(-decimals)
    answer = hundredths * unit / 100
    variant = NumericalVariant("", "", float(answer), decimals, 10.0**-decimals, "", {}, None)
    centre, margin = get_interval(variant, variant.answer)
    assert answer - unit < centre - margin < answer - unit * Decimal("0.99")
    assert answer + unit > centre + margin > answer + unit * Decimal("0.99")


@pytest.mark.slow
def test_whole_bank_is_exported_in_every_format(bank_entries):
    lessons = tuple(sorted({entry.lesson for entry in bank_entries}))
    options = ExamOptions(lessons, minutes=MAX_MINUTES, version_count=2)
    exam = create_exam(bank_entries, options, "course-key")
    assert len(exam.items) == len(bank_entries)
    markup = render_markup((item.entry, item.variants) for item in exam.items)
    html, moodle, canvas = ([*render_files(exam, markup, name).values()] for name in FORMATS)
    for page in html:
        assert b"<mjx-container" in page
        assert not re.search(rb"\\[(\[]|&lt;&lt;", page)
    categories = ElementTree.fromstring(moodle[1]).findall("question[@type='category']")
    assessment, _ = read_qti(canvas[1])
    assert len(categories) == len(assessment.findall("*/section/section")) == len(bank_entries)
    assert not re.search(r'class="math|text[0-9a-f]{64}', "".join(assessment.itertext()))
