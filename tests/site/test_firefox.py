"""A smoke test in a stock Firefox, through Mozilla's own driver: Playwright cannot drive one."""

import contextlib
import shutil
import socket
from pathlib import Path

import pytest

marionette_driver = pytest.importorskip("marionette_driver", reason="Installed on Linux only")
CSS_SELECTOR, Keys = marionette_driver.By.CSS_SELECTOR, marionette_driver.keys.Keys


@pytest.fixture
def firefox(tmp_path):
    if not (executable := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("Needs Firefox on the PATH: sudo apt-get install firefox-esr")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    binary, log_path = str(Path(executable).resolve()), str(tmp_path / "gecko.log")
    driver = marionette_driver.marionette.Marionette(
        bin=binary, port=port, headless=True, gecko_log=log_path
    )
    driver.start_session()
    driver.timeout.implicit = 60
    yield driver
    driver.cleanup()
    driver.instance = None


def wait_for_text(firefox, selector, text):
    element = firefox.find_element(CSS_SELECTOR, selector)
    with contextlib.suppress(marionette_driver.errors.TimeoutException):
        marionette_driver.Wait(firefox, timeout=90).until(lambda _: text in element.text)
    assert text in element.text


@pytest.mark.usefixtures("require_runtime")
def test_formula_question_exercise_map_and_slider(firefox, site_url):
    def select(selector):
        element = firefox.find_element(CSS_SELECTOR, selector)
        firefox.execute_script("arguments[0].scrollIntoView({block: 'center'})", [element])
        return element

    firefox.navigate(f"{site_url}book/regression/06-normal-equations.html#equation-rss-gradient")
    assert firefox.find_element(CSS_SELECTOR, "#equation-rss-gradient mjx-math").rect["width"] > 100

    question = "#question-design-matrix-columns"
    field = select(f"{question} input")
    field.send_keys(field.get_attribute("data-answer"), Keys.ENTER)
    wait_for_text(firefox, f"{question} [role=status]", "Correct.")

    exercise = "#ex-code-r-squared"
    select(exercise)
    editor = select(f"{exercise} [role=textbox]")
    editor.click()
    editor.send_keys(Keys.CONTROL, "a")
    editor.send_keys("compute_r_squared = lambda y, p: 1 - sum((y - p)**2) / y.var() / len(y)")
    select(f"{exercise} [name=check]").click()
    wait_for_text(firefox, f"{exercise} [role=status]", "Correct")

    firefox.navigate(f"{site_url}book/index.html")
    wait_for_text(firefox, ".progress-panel", "solved 2 of")
    select(".slider input").send_keys(Keys.END)
    wait_for_text(firefox, ".slider output", "11")


def test_slides_fit(firefox, site_url):
    firefox.navigate(f"{site_url}slides/06-normal-equations.html")
    firefox.find_element(CSS_SELECTOR, ".reveal.ready")
    find_faults = Path(__file__).with_name("slide_layout.js").read_text(encoding="utf-8")
    script = f"const findFaults = {find_faults} findFaults().then(arguments[0]);"
    assert firefox.execute_async_script(script, sandbox=None, script_timeout=120_000) == []
