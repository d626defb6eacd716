"""The decks, opened offline from the downloaded archive."""

import re
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course_tools.book.urls import get_deck_path
from course_tools.slides.outline import read_outline
from tests.lessons.pages import BOOK
from tests.site.accessibility import find_serious_violations
from tests.site.pages import PUBLISHED_LESSONS, SITE

FIND_LAYOUT_FAULTS = Path(__file__).with_name("slide_layout.js").read_text(encoding="utf-8")
LESSON = "book/regression/06-normal-equations"
OUTLINE = read_outline(BOOK / "slides/lesson-06.md")


@pytest.fixture(scope="module")
def archive_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("archive")
    zipfile.ZipFile(SITE / "slides.zip").extractall(directory)
    return directory


@pytest.fixture
def open_deck(browser, archive_directory):
    context = browser.new_context(viewport={"width": 1280, "height": 720}, offline=True)
    context.set_default_timeout(45_000)
    errors = []
    context.on("weberror", lambda error: errors.append(str(error.error)))
    context.on("requestfailed", lambda request: errors.append(request.url))

    def load_deck(lesson, query=""):
        page = context.new_page()
        page.add_init_script("print = () => (window.isPrinted = true)")
        page.goto((archive_directory / get_deck_path(lesson)).as_uri() + query)
        page.wait_for_function("Reveal.isReady()")
        return page

    yield load_deck
    context.close()
    assert not errors


def show_slide(page, element):
    element.evaluate("node => Reveal.slide(Reveal.getIndices(node.closest('section')).h, 0, -1)")
    return page.locator("section.present")


@pytest.mark.parametrize("lesson", PUBLISHED_LESSONS)
def test_every_slide_fits_and_every_slider_moves(open_deck, lesson):
    page = open_deck(lesson)
    assert page.evaluate(FIND_LAYOUT_FAULTS) == []
    assert page.locator(".math:not(:has(mjx-container))").count() == 0
    assert not re.search(r"\{\w+\}`|\$\$|\*\*\w", page.locator(".slides").inner_text())
    sliders = page.locator(".slider").all()
    assert sliders
    for slider in sliders:
        image = show_slide(page, slider).locator(".page img")
        sources = set()
        for key in ("ArrowUp", "ArrowDown", "ArrowDown"):
            page.keyboard.press(key)
            sources.add(image.get_attribute("src"))
        assert len(sources) > 1


def test_layout_check_finds_a_crowded_slide(open_deck):
    page = open_deck(LESSON)
    page.locator(".text").first.evaluate("text => text.append('word '.repeat(500))")
    assert "too high" in page.evaluate(FIND_LAYOUT_FAULTS)[0]


def test_lesson_links_to_its_deck(open_page):
    page = open_page(LESSON)
    page.get_by_role("link", name="Slides", exact=True).click()
    expect(page.locator(".reveal.ready h1")).to_contain_text("normal equations")
    show_slide(page, page.locator(".question").first)
    assert find_serious_violations(page) == []


def test_steps_and_answers_appear_on_a_key_press(open_deck):
    page = open_deck(LESSON)
    for selector in (".step", ".answer", ".derivation mjx-mtr + mjx-mtr"):
        element = page.locator(f".page {selector}").first
        show_slide(page, element)
        expect(element).to_be_hidden()
        page.keyboard.press("PageDown")
        expect(element).to_be_visible()


def test_clicker_still_works_after_dragging_a_slider(open_deck):
    page = open_deck(LESSON)
    slide = show_slide(page, page.locator(".slider").first)
    slide.get_by_role("slider").click()
    expect(slide.get_by_role("slider")).not_to_be_focused()
    page.keyboard.press("PageDown")
    expect(slide.locator(".fragment")).to_be_visible()


def test_speaker_view_has_the_timings_and_the_mistakes(open_deck):
    page = open_deck(LESSON, "?minutes=50")
    show_slide(page, page.locator(".question").first)
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    notes = popup.value.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text(re.compile(r"Of 50 minutes: \d+ to \d+"), timeout=45_000)
    expect(notes).to_contain_text("Wrong answers to expect")


def test_slider_in_the_speaker_view_moves_the_projected_one(open_deck):
    page = open_deck(LESSON)
    caption = show_slide(page, page.locator(".slider").first).locator("output")
    with page.expect_popup() as popup:
        page.keyboard.press("s")
    preview = popup.value.frame_locator("#current-slide iframe")
    preview.locator("section.present .slider").wait_for()
    expect(caption).to_have_text("3")
    popup.value.keyboard.press("ArrowDown")
    expect(caption).to_have_text("2.75")


@pytest.mark.parametrize(("index", "length"), [(0, 50), (1, 80)])
def test_deck_prints_a_page_for_each_slide(open_deck, index, length):
    page = open_deck(LESSON, f"?minutes={length}")
    page.get_by_role("link", name="Print").click()
    page.wait_for_function("window.isPrinted")
    page_count = len(re.findall(rb"/Type /Page\b", page.pdf(prefer_css_page_size=True)))
    assert page_count == 1 + sum(slide.minutes[index] > 0 for slide in OUTLINE)
