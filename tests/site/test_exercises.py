"""The coding exercises, in Chromium with the real Pyodide."""

import json
import string

import pytest
from playwright.sync_api import expect

from course_tools.exercises.source import parse_exercise
from tests.lessons.pages import CODE_EXERCISE, ROOT, read_code_exercises
from tests.site.accessibility import find_serious_violations
from tests.site.pages import MOBILE_OPTIONS, PUBLISHED_LESSONS, SITE

LESSON = "book/regression/06-normal-equations"
LABEL = "ex-code-normal-equations"
SOLUTION = """\
import numpy as np
def fit_least_squares(features, y):
    return np.linalg.lstsq(np.insert(features, 0, 1, axis=1), y)[0]"""

pytestmark = pytest.mark.usefixtures("require_runtime")


def locate_exercise(page, label=LABEL):
    page.locator(f"#{label}").scroll_into_view_if_needed()
    return page.locator(f"#{label} .code-exercise")


def wait_for_status(exercise):
    status = exercise.locator("[role=status][data-verdict]:not([data-verdict=pending])")
    status.wait_for(timeout=120_000)
    return status.inner_text()


def submit_code(exercise, source=None, button="Check"):
    if source is not None:
        exercise.locator("[role=textbox]").press("ControlOrMeta+a")
        exercise.page.keyboard.insert_text(source)
    # A click would wait for several frames, and there are hundreds of submissions.
    exercise.locator("button", has_text=button).press("Enter")
    return wait_for_status(exercise)


@pytest.mark.parametrize("name", PUBLISHED_LESSONS)
def test_blank_fails_each_mistake_is_named_and_solution_passes(open_page, name):
    page = open_page(name)
    sources = read_code_exercises(ROOT / f"{name}.md")
    assert page.locator(".code-exercise").count() == len(sources)
    for label, text in sources.items():
        expected, exercise = (
            parse_exercise(CODE_EXERCISE.search(text)[1]),
            locate_exercise(page, label),
        )
        assert not submit_code(exercise).startswith("Correct")
        for message, source in expected.wrong_solutions.items():
            assert submit_code(exercise, source).startswith(f"Not yet. Likely mistake: {message}\n")
        expect(exercise.get_by_text("Solved")).to_be_hidden()
        assert submit_code(exercise, expected.solution).startswith("Correct")
        expect(exercise.get_by_text("Solved")).to_be_visible()


def test_python_is_fetched_only_when_the_editor_gets_focus(open_page):
    page = open_page(LESSON)
    editor = locate_exercise(page).get_by_role("textbox")
    editor.wait_for()
    assert page.workers == []
    with page.expect_worker():
        editor.focus()


def test_page_shortcuts_take_no_typed_character(open_page):
    editor = locate_exercise(open_page(LESSON)).get_by_role("textbox")
    editor.press("ControlOrMeta+a")
    text = "#" + "".join(sorted(set(string.punctuation) - set("([{'\""))) + " jk/s"
    editor.page.keyboard.press("Backspace")
    editor.page.keyboard.type(text)
    expect(editor).to_have_text(text)


def test_run_shows_output_as_text_and_errors_at_their_line(open_page):
    exercise = locate_exercise(open_page(LESSON))
    source = "import lectures_lib as ll\nfit = ll.ols([0, 1, 2], [2, 1, 6])\n"
    status = submit_code(exercise, f"{source}print('<b>coef</b>', fit.coef.round(6))", "Run")
    assert "<b>coef</b> [1. 2.]" in status
    status = submit_code(exercise, f"{source}import pandas", "Run")
    assert "Line 3: import pandas" in status
    assert "use the notebook" in status


def test_endless_loop_is_stopped_and_the_page_stays_usable(open_page):
    page = open_page(LESSON)
    exercise = locate_exercise(page)
    assert "Stopped after 10 seconds" in submit_code(exercise, "while True: print(1)")
    exercise.get_by_role("button", name="Run").click()
    expect(exercise.get_by_role("status")).to_have_text("Running…", timeout=120_000)
    exercise.get_by_role("button", name="Stop").click()
    assert wait_for_status(exercise) == "Stopped."
    assert submit_code(exercise, SOLUTION).startswith("Correct")


def test_failed_download_is_reported_and_can_be_retried(browser, site_url):
    with browser.new_context() as context:
        context.route("**/numpy.zip", lambda route: route.fulfill(status=503), times=2)
        page = context.new_page()
        page.goto(f"{site_url}{LESSON}.html")
        exercise = locate_exercise(page)
        assert "503" in submit_code(exercise)
        context.unroute("**/numpy.zip")
        assert submit_code(exercise, SOLUTION).startswith("Correct")


def test_keyboard_checks_and_leaves_the_editor_accessibly(open_page):
    page = open_page(LESSON, **MOBILE_OPTIONS)
    exercise = locate_exercise(page)
    exercise.get_by_role("textbox").press("ControlOrMeta+Enter")
    assert "returns nothing yet" in wait_for_status(exercise)
    page.keyboard.press("Escape")
    page.keyboard.press("Tab")
    expect(exercise.get_by_role("button", name="Run")).to_be_focused()
    page.add_style_tag(content="* { transition: none !important }")
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        page.locator(f"html[data-theme={scheme}]").wait_for()
        assert find_serious_violations(page, include=".code-exercise") == []
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_code_survives_a_reload_reaches_other_tabs_and_can_be_reset(open_page):
    page = open_page(LESSON)
    editor = locate_exercise(page).get_by_role("textbox")
    editor.fill("first = 1")
    page.reload()
    expect(locate_exercise(page).get_by_role("textbox")).to_have_text("first = 1")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    locate_exercise(other_tab).get_by_role("textbox").fill("second = 2")
    expect(editor).to_have_text("second = 2")

    page.once("dialog", lambda dialog: dialog.accept())
    locate_exercise(page).get_by_role("button", name="Reset").click()
    expect(editor).to_contain_text("your code here")
    assert [
        json.loads(item)
        for item in page.evaluate("Object.values(localStorage).filter(v => v[0] == '{')")
    ] == [{}]


def test_page_opened_from_disk_points_to_the_notebook(browser):
    with browser.new_page() as page:
        page.goto((SITE / f"{LESSON}.html").as_uri())
        link = locate_exercise(page).get_by_role("link", name="the lesson's notebook")
        assert link.get_attribute("href").endswith("06-normal-equations.ipynb")


def test_practice_works_and_says_so_if_storage_is_blocked(browser, site_url):
    with browser.new_page() as page:
        page.add_init_script("Storage.prototype.getItem = Storage.prototype.setItem = null")
        page.goto(f"{site_url}{LESSON}.html")
        question = page.locator("#question-linear-in-coefficients")
        question.get_by_role("radio").first.check()
        question.get_by_role("button", name="Check").click()
        expect(question.get_by_role("status")).to_contain_text("(a) is")
        exercise = locate_exercise(page)
        exercise.get_by_role("textbox").fill("x = 1")
        expect(exercise.get_by_role("status")).to_contain_text("not saving your code")
