"""Layout, accessibility and interaction on each page, in Chromium."""

import gzip
from urllib.parse import urljoin, urlsplit

import pytest
from playwright.sync_api import expect

from tests.site.accessibility import find_serious_violations
from tests.site.pages import MOBILE_OPTIONS, PAGES, PUBLISHED_LESSONS, SITE

LESSON = PUBLISHED_LESSONS[0]
EXPAND_DETAILS = "document.querySelectorAll('article details').forEach(node => node.open = true)"
MEASURE_LAYOUT_SHIFT = """new Promise(resolve => {
    new PerformanceObserver(list => resolve(list.getEntries().reduce((sum, e) => sum + e.value, 0)))
        .observe({type: "layout-shift", buffered: true});
    setTimeout(resolve, 300, 0);
})"""


def measure_transfer_size(page):
    """Return the gzipped size of the page and its resources, with an empty cache."""
    urls = [page.url, *page.evaluate("performance.getEntriesByType('resource').map(r => r.name)")]
    paths = {SITE.parent / urlsplit(url).path[1:] for url in urls if url.startswith("http")}
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths)


def capture_slider_state(plot, *keys):
    for key in keys:
        plot.get_by_role("slider").press(key)
    image = plot.locator("img")
    assert image.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
    return image.screenshot(), plot.locator("output").inner_text()


def check_slider(plot):
    screenshot, value = capture_slider_state(plot, "Home", "ArrowRight")
    last_screenshot, last_value = capture_slider_state(plot, "End")
    assert screenshot != last_screenshot
    assert value != last_value
    assert len(gzip.compress(plot.locator("script").text_content().encode())) < 300_000


@pytest.mark.parametrize("name", PAGES)
def test_page_in_mobile_viewport(open_page, name):
    # axe is slow and the pages share their styles, so they alternate between the colour schemes.
    scheme = ("light", "dark")[PAGES.index(name) % 2]
    page = open_page(name, color_scheme=scheme, **MOBILE_OPTIONS)
    assert page.locator("html").get_attribute("data-theme") == scheme
    assert measure_transfer_size(page) < 1_500_000
    assert page.evaluate(MEASURE_LAYOUT_SHIFT) < 0.1

    page.evaluate(EXPAND_DETAILS)
    assert page.locator(".math:not(:has(mjx-container))").all_text_contents() == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert page.evaluate("[...document.images].every(image => image.naturalWidth && image.alt)")

    sliders = page.locator(".plot:has(.slider)").all()
    assert sliders or name not in PUBLISHED_LESSONS
    for plot in sliders:
        check_slider(plot)

    assert find_serious_violations(page) == []


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_desktop_navigation_is_accessible(open_page, scheme):
    assert find_serious_violations(open_page(LESSON, color_scheme=scheme)) == []


def test_slider_responds_to_touch(open_page):
    slider = open_page(LESSON, **MOBILE_OPTIONS).get_by_role("slider").first
    slider.tap(position={"x": 4, "y": 20})
    assert slider.input_value() == "0"
    slider.tap(position={"x": slider.bounding_box()["width"] - 4, "y": 20})
    assert slider.input_value() == slider.get_attribute("max")


def test_default_figure_shows_without_javascript(open_page):
    page = open_page(LESSON, java_script_enabled=False)
    assert page.locator(".plot:has(.slider) img").first.bounding_box()["height"] > 100


def test_optional_section_opens_by_keyboard_and_by_link(open_page):
    page = open_page("book/regression/06-normal-equations")
    leverage, lemma = page.locator("#leverage-definition"), page.locator("#gram-null-space")
    expect(leverage).to_be_hidden()
    page.locator("section.optional", has=leverage).locator("summary").first.press("Enter")
    expect(leverage).to_be_visible()

    expect(lemma).to_be_hidden()
    page.get_by_role("link", name="optional section").click()
    expect(lemma).to_be_visible()


def test_link_from_another_page_opens_the_optional_section(open_page):
    page = open_page(LESSON)
    page.goto(urljoin(page.url, "../regression/06-normal-equations.html#leverage-definition"))
    expect(page.locator("#leverage-definition")).to_be_in_viewport(timeout=30_000)
