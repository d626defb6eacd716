"""Time the site beside a stock Jupyter Book, and its Check button beside a bare Pyodide."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib.resources import files
from pathlib import Path
from statistics import median

import yaml
from playwright.sync_api import Browser, sync_playwright

from course_tools.book.outputs.runtime import download_packages
from tests.site.pages import PUBLISHED_LESSONS, SITE
from tests.site.server import serve_directory

PEER_DIRECTORY = SITE.parent / "peers"
LESSONS = PUBLISHED_LESSONS[2::8]
EXERCISE_URL = "book/regression/06-normal-equations.html#ex-code-normal-equations"
ROUND_COUNT = 3
THROTTLE_PERIOD_SECONDS = 0.02
# A page is readable once its target is painted in the viewport, with no raw TeX or missing font.
MEASURE_READABLE = """window.readable = new Promise(resolve => {
    const isInView = node => {
        const {top, height} = node.getBoundingClientRect();
        return height && top >= 0 && top < innerHeight;
    };
    function poll() {
        const target = document.querySelector(`article ${location.hash || "h1"}`);
        const raw = [...document.querySelectorAll("article .math:not(:has(mjx-container))")];
        const isReadable = target && isInView(target) && !raw.some(isInView)
            && document.querySelector("article").getBoundingClientRect().bottom > innerHeight
            && ![...document.fonts].some(f => f.status == "loading" && f.family.includes("MJX"));
        if (isReadable) setTimeout(() => resolve(performance.now()));
        else requestAnimationFrame(poll);
    }
    requestAnimationFrame(poll);
})"""
MEASURE_CHECK = """exercise => new Promise(resolve => {
    const start = performance.now(), status = exercise.querySelector("[role=status]");
    exercise.querySelector("[name=check]").click();
    new MutationObserver(() => status.dataset.verdict != "pending" && requestAnimationFrame(
        () => resolve(performance.now() - start))).observe(status, {childList: true});
})"""
MEASURE_BARE_START = """() => new Promise(resolve => {
    const start = performance.now();
    new Worker("bare.js", {type: "module"}).onmessage = () => resolve(performance.now() - start);
})"""
BARE_WORKER = """import {{loadPyodide}} from "./node_modules/pyodide/pyodide.mjs";
const pyodide = await loadPyodide({{packages: [new URL("{wheel}", location).href]}});
pyodide.runPython("import numpy");
postMessage(0);
"""


def build_peers() -> None:
    """Build the lessons' notebooks with Jupyter Book's defaults, and install a bare Pyodide."""
    book = PEER_DIRECTORY / "book"
    shutil.copytree(SITE / "notebooks", book, dirs_exist_ok=True)
    mathjax = Path(str(files("sphinx-mathjax-offline")), "static", "mathjax")
    shutil.copytree(mathjax, book / "_static/mathjax", dirs_exist_ok=True)
    (book / "index.md").write_text("# Stock\n")
    chapters = [{"file": Path(lesson).name} for lesson in PUBLISHED_LESSONS]
    toc = {"format": "jb-book", "root": "index", "chapters": chapters}
    (book / "_toc.yml").write_text(yaml.safe_dump(toc))
    settings = {"mathjax_path": "mathjax/tex-mml-chtml.js", "nb_ipywidgets_js": {}}  # offline
    config = {"execute": {"execute_notebooks": "off"}, "sphinx": {"config": settings}}
    (book / "_config.yml").write_text(yaml.safe_dump(config))
    command = [Path(sys.executable).with_name("jupyter-book"), "build", book]
    subprocess.run(command, check=True, capture_output=True)
    wheel = download_packages("npm", PEER_DIRECTORY)
    (PEER_DIRECTORY / "bare.js").write_text(BARE_WORKER.format(wheel=wheel.name))
    (PEER_DIRECTORY / "bare.html").write_text("<!doctype html>")


@contextmanager
def throttle_browser(browser: Browser, slowdown: int) -> Iterator[None]:
    """Suspend the browser for part of each period. DevTools' throttling would skip the worker."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    group_id, is_finished = os.getpgid(processes[0]["id"]), threading.Event()

    def alternate_signals() -> None:
        while slowdown > 1 and not is_finished.wait(THROTTLE_PERIOD_SECONDS / slowdown):
            os.killpg(group_id, signal.SIGSTOP)
            time.sleep(THROTTLE_PERIOD_SECONDS * (1 - 1 / slowdown))
            os.killpg(group_id, signal.SIGCONT)

    thread = threading.Thread(target=alternate_signals)
    thread.start()
    try:
        yield
    finally:
        is_finished.set()
        thread.join()


def time_page(browser: Browser, url: str) -> float:
    """Return the milliseconds until a page is readable, with an empty cache."""
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        page.add_init_script(MEASURE_READABLE)
        page.wait_for_timeout(1000)  # for the browser to finish opening the tab
        page.goto(url, wait_until="commit")
        return page.evaluate("readable")


def time_checks(browser: Browser, site_url: str, check_count: int) -> list[float]:
    """Return the milliseconds of each Check, the first with no head start from editing."""
    with browser.new_page() as page:
        page.goto(site_url + EXERCISE_URL, wait_until="networkidle", timeout=120_000)
        exercise = page.locator(".code-exercise:has(.cm-editor)").first
        durations = [exercise.evaluate(MEASURE_CHECK)]
        solution = page.locator("#ex-code-normal-equations + details pre").text_content()
        exercise.get_by_role("textbox").fill(solution or "")
        return durations + [exercise.evaluate(MEASURE_CHECK) for _ in range(check_count - 1)]


def time_bare_start(browser: Browser, peer_url: str) -> float:
    """Return the milliseconds until a stock Pyodide has imported NumPy."""
    with browser.new_page() as page:
        page.goto(f"{peer_url}bare.html", wait_until="networkidle")
        return page.evaluate(MEASURE_BARE_START)


def compare_timers(label: str, ours: Callable[[], float], peer: Callable[[], float]) -> None:
    """Alternate two timers, and print their medians and the peer's time over ours."""
    rounds = [(ours(), peer()) for _ in range(ROUND_COUNT)]
    our_time, peer_time = map(median, zip(*rounds, strict=True))
    print(f"{label:<48}{our_time:8.0f}{peer_time:8.0f}{peer_time / our_time:7.1f}", flush=True)


def compare_sites(browser: Browser, site_url: str, peer_url: str) -> None:
    """Print a row for each lesson at its top and at a fragment, and the rows for Check."""
    for fragment in ("", "#in-practice"):
        for lesson in LESSONS:
            name = f"{Path(lesson).name}.html{fragment}"
            ours = partial(time_page, browser, f"{site_url}{lesson}.html{fragment}")
            compare_timers(
                name, ours, partial(time_page, browser, f"{peer_url}book/_build/html/{name}")
            )
    bare_start = partial(time_bare_start, browser, peer_url)
    compare_timers("first Check", lambda: time_checks(browser, site_url, 1)[0], bare_start)
    later = time_checks(browser, site_url, 21)[1:]
    print(f"later Checks: median {median(later):.0f} ms, slowest {max(later):.0f} ms")


def main() -> None:
    build_peers()
    with (
        serve_directory(SITE) as site_url,
        serve_directory(PEER_DIRECTORY) as peer_url,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for slowdown in (1, 4):
            print(f"\n{f'Processor slowed {slowdown} times (ms)':<48}    ours    peer  ratio")
            with throttle_browser(browser, slowdown):
                compare_sites(browser, site_url, peer_url)


if __name__ == "__main__":
    main()
