import shutil

import pytest
from playwright.sync_api import sync_playwright

from course_tools.book.outputs.runtime import RUNTIME_DIRECTORY
from tests.site.pages import SITE
from tests.site.server import serve_directory

IS_LAID_OUT = 'document.fonts.status == "loaded" && !document.querySelector(".lazy-layout")'


@pytest.fixture(autouse=True, scope="session")
def require_built_site():
    assert SITE.is_dir(), "Build the site first: make book"


@pytest.fixture
def require_runtime():
    if not (SITE / RUNTIME_DIRECTORY).is_dir():
        pytest.skip("Needs a site that was built with npm: sudo apt-get install npm")


@pytest.fixture(scope="session")
def site_url():
    with serve_directory(SITE) as url:
        yield url


@pytest.fixture(scope="module")
def browser():
    chromium = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if not chromium:
        pytest.skip("Needs Chromium on the PATH: sudo apt-get install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def open_page(browser, site_url):
    """Open a page, and fail afterwards if it logged an error or sent a request to another host."""
    errors, contexts = [], []

    def block_request(route):
        errors.append(f"request to {route.request.url}")
        route.abort()

    def load_page(name, **options):
        contexts.append(browser.new_context(**options))
        page = contexts[-1].new_page()
        page.set_default_timeout(45_000)
        page.route(lambda url: not url.startswith(site_url), block_request)
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("console", lambda entry: entry.type == "error" and errors.append(entry.text))
        page.goto(f"{site_url}{name}.html")
        if options.get("java_script_enabled", True):
            page.wait_for_function(IS_LAID_OUT)
        page.locator("h1:visible").first.wait_for()
        return page

    yield load_page
    for context in contexts:
        context.close()
    assert not errors
