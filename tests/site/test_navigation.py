"""Following links, reloading, and the controls around a lesson, in Chromium."""

import pytest
from playwright.sync_api import expect

from tests.site.pages import MOBILE_OPTIONS

LESSON = "book/regression/06-normal-equations"


def wait_for_top(page, selector, top):
    page.wait_for_function(
        "([selector, top]) => !document.querySelector('.lazy-layout') && "
        "Math.abs(document.querySelector(selector).getBoundingClientRect().top - top) < 10",
        arg=[selector, top],
    )


@pytest.mark.parametrize(
    "fragment", ["equation-rss-gradient", "summary", "ex-code-normal-equations"]
)
def test_link_opens_at_its_target_and_reload_keeps_the_position(open_page, site_url, fragment):
    page = open_page("book/index")
    page.goto(f"{site_url}{LESSON}.html#{fragment}")
    page.wait_for_load_state("networkidle")
    wait_for_top(page, f"#{fragment}", 64)
    page.evaluate("scrollBy(0, 900)")
    page.wait_for_timeout(500)  # for the editors, if they have come within range
    top = page.locator(f"#{fragment}").bounding_box()["y"]
    page.reload()
    page.wait_for_load_state("networkidle")
    wait_for_top(page, f"#{fragment}", top)


def test_text_and_formulas_need_no_script(open_page):
    page = open_page("book/reference/refresher", java_script_enabled=False)
    expect(page.locator("div.math mjx-math").first).to_be_visible()
    assert page.locator("math").count() == page.locator(".math").count() > 100


def test_contents_drawer_closes_on_a_phone(open_page):
    page = open_page(LESSON, **MOBILE_OPTIONS)
    page.locator("button.secondary-toggle:visible").tap()
    page.get_by_role("dialog").get_by_role("link", name="Feature engineering").tap()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page.get_by_role("heading", name="Feature engineering")).to_be_in_viewport()


def test_long_output_shows_that_it_scrolls_and_no_button_covers_it(open_page):
    page = open_page(LESSON, **MOBILE_OPTIONS)
    output = page.locator(".cell_output pre", has_text="intercept, flipper")
    output.scroll_into_view_if_needed()
    expect(output).not_to_have_css("box-shadow", "none")
    for block in (output, page.locator(".cell_input pre", has_text="beta_hat = ")):
        box = block.bounding_box()
        point = [box["x"] + box["width"] - 15, box["y"] + 15]
        assert block.evaluate("(pre, p) => pre.contains(document.elementFromPoint(...p))", point)


def test_slider_and_figure_fit_a_short_window(open_page):
    page = open_page("book/regression/07-gradient-descent", viewport={"width": 1366, "height": 650})
    header_height = page.locator(".bd-header-article").bounding_box()["height"]
    heights = [
        plot.bounding_box()["height"] for plot in page.locator(".plot:has(.slider):visible").all()
    ]
    assert 300 < max(heights) <= 650 - header_height
