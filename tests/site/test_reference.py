"""The reference pages, and the ids that their links depend on."""

import os
import re
import subprocess
import sys
from collections import Counter
from functools import cache

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from tests.lessons.pages import ROOT
from tests.site.pages import MOBILE_OPTIONS, PAGES, PUBLISHED_LESSONS, SITE

TIMEOUT_MILLISECONDS = 30_000
# Copy from every block, and return the text that each button selected for the clipboard.
COPY_EXAMPLES = """() => {
    const texts = [];
    document.execCommand = () => texts.push(document.querySelector("body > textarea").value);
    document.querySelectorAll("article button.copybtn").forEach((button) => button.click());
    return texts;
}"""
# TeX commands that are layout, or that need no explanation.
COMMON_COMMANDS = """begin end frac dfrac tfrac sqrt big Big bigl bigr Bigl Bigr left right
    quad qquad underbrace cdots vdots ddots ldots widehat ne le ge times cdot min max mid"""


def read_source(name):
    return (ROOT / f"{name}.md").read_text(encoding="utf-8")


@cache
def read_html(name):
    html = (SITE / f"{name}.html").read_text(encoding="utf-8")
    return re.sub(r"<(script|mjx-container)\b.*?</\1>", "", html, flags=re.DOTALL)


def test_no_page_has_a_duplicate_id():
    id_counts = Counter(
        (name, element_id)
        for name in [*PAGES, "search"]
        for element_id in re.findall(r'<[^<>]*\sid="([^"]*)"', read_html(name))
    )
    assert [key for key, count in id_counts.items() if count > 1] == []


def test_theorem_link_opens_the_theorem_when_a_heading_has_its_label(open_page):
    page = open_page("book/reference/formulas")
    page.get_by_role("link", name="Theorem 15.2").click()
    page.wait_for_url("**/15-newton-separation.html#*")
    title = page.locator(":target > .admonition-title")
    expect(title).to_contain_text("Theorem 15.2")
    expect(title).to_be_in_viewport(timeout=TIMEOUT_MILLISECONDS)
    assert page.locator("section#separation > h2").count() == 1


def test_copied_examples_run(open_page, tmp_path):
    pages = map(open_page, ["book/reference/api", "book/reference/data"])
    examples = [example for page in pages for example in page.evaluate(COPY_EXAMPLES)]
    assert len(examples) > 100
    assert all("import " in example for example in examples)
    script = f"for example in {examples!r}: exec(example, {{}})"
    environment = {"MPLBACKEND": "agg", "PYTHONPATH": str(ROOT)}
    options = {"cwd": tmp_path, "env": os.environ | environment, "capture_output": True}
    process = subprocess.run([sys.executable, "-"], input=script, encoding="utf-8", **options)
    assert process.returncode == 0, process.stderr


def test_glossary_has_letter_links_and_term_anchors(open_page):
    page = open_page("book/reference/glossary", **MOBILE_OPTIONS)
    assert page.locator("article dt:not([id])").count() == 0
    page.locator(".jump-links").get_by_role("link", name="V", exact=True).tap()
    term = page.locator("#term-variance-inflation-factor")
    expect(term).to_be_in_viewport(timeout=TIMEOUT_MILLISECONDS)
    assert term.locator("a.headerlink").get_attribute("href") == "#term-variance-inflation-factor"


def test_formula_sheet_lists_each_theorem_under_its_lesson():
    sheet = BeautifulSoup(read_html("book/reference/formulas"), "html.parser")
    for name in PUBLISHED_LESSONS:
        number = int(name.rpartition("/")[2][:2])
        links = sheet.select(f"#lesson-{number} > h2 ~ .formula:has(div.math) a")
        theorem_count = sum(link.text.startswith("Theorem") for link in links)
        assert theorem_count == read_source(name).count("{prf:theorem}"), name


def test_formula_sheet_has_defining_equations_and_prints_compactly(open_page):
    page = open_page("book/reference/formulas")
    for title, expected in [(") R squared", "R2=1−RSSTSS"), ("Sigmoid of", "π=ez1+ez=11+e−z")]:
        expect(page.locator(".formula", has_text=title).locator("div.math math")).to_have_text(
            expected
        )
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="A4"))) <= 2


@pytest.mark.parametrize("name", PUBLISHED_LESSONS)
def test_notation_lists_the_symbols_of_a_lesson(name):
    def collect_commands(text):
        prose = re.sub(r"(?ms)^```\{code-.*?^```$|`[^`\n]+`", "", text)
        return set(re.findall(r"\\([a-zA-Z]+)", prose))

    known = collect_commands(read_source("book/reference/notation")) | set(COMMON_COMMANDS.split())
    assert collect_commands(read_source(name)) - known == set()
