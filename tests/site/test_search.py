"""Search: its index, its ranking, its page, and following a result."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.site.accessibility import find_serious_violations
from tests.site.pages import MOBILE_OPTIONS, PAGES, SITE
from tests.site.search_index import read_index

TIMEOUT_MILLISECONDS = 30_000
EXPECTED_FIRST_RESULTS = {
    "p-value": "09-gauss-markov.html#hypothesis-tests-and-p-values",
    "what is a p value?": "09-gauss-markov.html#hypothesis-tests-and-p-values",
    "R squared": "06-normal-equations.html#r-squared",
    "R2": "06-normal-equations.html#r-squared",
    "R²": "06-normal-equations.html#r-squared",
    "learning rate": "07-gradient-descent.html#the-learning-rate",
    "multicollinearity": "10-correlated-predictors.html#multicollinearity",
    "regularization": "12-ridge.html#regularisation",
    "VIF": "10-correlated-predictors.html#the-variance-inflation-factor",
    "MLE": "02-maximum-likelihood.html#the-likelihood-function",
    "OLS": "06-normal-equations.html#multiple-linear-regression",
    "how to choose lambda for ridge": "12-ridge.html",
    "Theorem 15.2": "15-newton-separation.html#when-the-mle-exists",
    "ll.ridge": "api.html#lectures_lib.ridge",
    "Michelson": "reference/data.html",
}


def submit_query(page, query):
    """Search on the search page, and return the results' links."""
    page.locator("main input[name=q]").fill(query)
    page.keyboard.press("Enter")
    return wait_for_results(page, query)


def wait_for_results(page, query):
    expect(page.get_by_role("status")).to_contain_text(f"“{query}”", timeout=TIMEOUT_MILLISECONDS)
    return page.locator("#search-hits a")


def test_teaching_section_is_first(open_page):
    page = open_page("search")
    mismatches = {}
    for query, expected in EXPECTED_FIRST_RESULTS.items():
        url = urlsplit(submit_query(page, query).first.get_attribute("href"))
        if expected not in f"{url.path}#{url.fragment}":
            mismatches[query] = url.geturl()
    assert mismatches == {}


def test_index_has_no_tex_hidden_code_or_answers():
    records = [record for record in read_index() if re.search(r"/\d\d-", str(record["filters"]))]
    assert len(records) > 400
    pattern = (
        r"\\[(\[]|\\(?:frac|hat|beta)|Show the code|Check your understanding|Solution to|explore\("
    )
    assert [record["filters"] for record in records if re.search(pattern, record["content"])] == []


@pytest.mark.parametrize(
    ("query", "is_collapsed", "options"),
    [("R2", False, {}), ("idempotent", True, MOBILE_OPTIONS)],
)
def test_result_opens_at_the_highlighted_term(open_page, query, is_collapsed, options):
    page = open_page("search", **options)
    link = submit_query(page, query).first
    link.click()
    page.wait_for_url("**/book/**")
    page.wait_for_function(
        "document.querySelector('mark') && !document.querySelector('.lazy-layout')"
    )
    page.wait_for_function(
        """[...document.querySelectorAll("article mark")].some((mark) => {
            const { x, y, height } = mark.getClientRects()[0] ?? {};
            return height && document.elementFromPoint(x + 2, y + height / 2) === mark;
        })"""
    )
    assert (page.locator("details[open] mark").count() > 0) == is_collapsed
    page.go_back()
    wait_for_results(page, query)


def test_search_by_keyboard_fetches_nothing_in_advance(open_page):
    page = open_page("book/index")
    urls = page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    assert [url for url in urls if re.search("search|pagefind", urlsplit(url).path)] == []
    page.keyboard.press("Control+k")
    page.keyboard.type("variance")
    # No icon may cover the text.
    assert page.locator("#pst-search-dialog form > :not(input)").count() == 0
    page.keyboard.press("Enter")
    page.wait_for_url("**/search.html?q=variance")
    links = wait_for_results(page, "variance")
    page.keyboard.press("Tab")
    expect(links.first).to_be_focused()
    page.get_by_role("button", name="Show more results").press("Enter")
    expect(links.nth(10)).to_be_focused(timeout=TIMEOUT_MILLISECONDS)


def test_no_page_loads_the_scripts_of_sphinx_search():
    pattern = re.compile(r'src="[^"]*(searchindex|searchtools|language_data|sphinx_highlight)\.js')
    paths = [SITE / f"{name}.html" for name in [*PAGES, "search"]]
    assert [path for path in paths if pattern.search(path.read_text(encoding="utf-8"))] == []


def test_query_is_text(open_page):
    page = open_page("search")
    for query in ('<img src="missing.png"> ridge', "(ridge[*\\", "$&", '"', "zebrafish"):
        submit_query(page, query)
        assert page.locator("main .search-page img").count() == 0
    expect(page.get_by_role("status")).to_have_text("No results for “zebrafish”")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_results_are_accessible_on_a_phone(open_page, scheme):
    page = open_page("search", color_scheme=scheme, **MOBILE_OPTIONS)
    submit_query(page, "standard error")
    expect(page.locator(".excerpt mark").first).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") <= 375
    assert find_serious_violations(page) == []


def test_local_file_says_that_search_needs_a_server(browser):
    with browser.new_page() as page:
        page.goto(f"{(SITE / 'search.html').as_uri()}?q=ridge")
        expect(page.get_by_role("status")).to_contain_text("Search needs a web server")
