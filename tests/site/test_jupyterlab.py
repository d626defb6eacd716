"""A lesson and a handout in JupyterLab, served on the loopback interface."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from course_tools.homework.handout.generate import generate_handout
from tests.course_tools.homework.classroom import VARIANCE, load_master, parse
from tests.site.pages import SITE

LESSON = "06-normal-equations.ipynb"
TIMEOUT_MS = 120_000
SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"fetchNews": "false"},
    "@jupyterlab/docmanager-extension/plugin": {"autosave": False},
}


@pytest.fixture(scope="module")
def root_directory(tmp_path_factory):
    directory = shutil.copytree(SITE / "notebooks", tmp_path_factory.mktemp("lab") / "notebooks")
    handout = generate_handout(load_master())
    handout.cells += [nbformat.v4.new_code_cell() for _ in range(40)]  # taller than the viewport
    nbformat.write(handout, directory / "handout.ipynb")
    return directory


@pytest.fixture(scope="module")
def lab_server(root_directory):
    """Yield the server's description, with its `url` and `token`."""
    home = root_directory.parent
    for name, settings in SETTINGS.items():
        path = home / f"lab/user-settings/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(settings))
    environment = dict.fromkeys(
        ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"], str(home)
    )
    environment["JUPYTER_TOKEN"] = secrets.token_hex()
    command = [sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root"]
    command += ["--ip=127.0.0.1", "--port=0", "--expose-app-in-browser"]
    command += ["--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    with subprocess.Popen(command, cwd=root_directory, env=os.environ | environment) as process:
        try:
            deadline = time.monotonic() + TIMEOUT_MS / 1000
            # The server writes this page after the JSON file is complete.
            while not list(home.glob("jpserver-*-open.html")):
                assert process.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            yield json.loads(next(home.glob("jpserver-*.json")).read_text())
        finally:
            process.terminate()


@pytest.fixture(scope="module")
def lab_page(browser, lab_server):
    page = browser.new_page(viewport={"width": 1200, "height": 900})
    page.set_default_timeout(TIMEOUT_MS)
    expect.set_options(timeout=TIMEOUT_MS)
    page.goto(f"{lab_server['url']}lab?token={lab_server['token']}")
    page.locator(".jp-Launcher").wait_for()
    page.evaluate("jupyterapp.restored.then(() => {})")
    yield page
    page.close()
    expect.set_options(timeout=None)


@pytest.fixture
def page(lab_page):
    yield lab_page
    close_notebooks(lab_page)


def run_command(page, command, **arguments):
    script = "async ([id, args]) => { await jupyterapp.commands.execute(id, args) }"
    page.evaluate(script, [command, arguments])


def open_notebook(page, path):
    run_command(page, "docmanager:open", path=path)
    page.wait_for_function(
        """path => {
            const session = jupyterapp.shell.currentWidget?.sessionContext?.session;
            return session?.path == path && session.kernel?.connectionStatus == "connected";
        }""",
        arg=path,
    )


def close_notebooks(page):
    page.evaluate("""async () => {
        await jupyterapp.serviceManager.sessions.shutdownAll();
        for (const widget of [...jupyterapp.shell.widgets("main")])
            if (widget.context) widget.dispose();
    }""")


def select_cell(page, text):
    """Activate the first cell whose source contains `text`, and return its locator."""
    page.evaluate(
        """async text => {
            const notebook = jupyterapp.shell.currentWidget.content;
            notebook.activeCellIndex = notebook.widgets.findIndex(
                cell => cell.model.sharedModel.getSource().includes(text));
            await notebook.scrollToItem(notebook.activeCellIndex, "center");
        }""",
        text,
    )
    return page.locator(".jp-Cell.jp-mod-active:visible")


def run_edited_cell(page, text, source):
    select_cell(page, text)
    page.evaluate(
        "s => jupyterapp.shell.currentWidget.content.activeCell.model.sharedModel.setSource(s)",
        source,
    )
    run_command(page, "notebook:run-cell")


def run_cell(page, text):
    cell = select_cell(page, text)
    run_command(page, "notebook:run-cell")
    return cell.locator(".jp-OutputArea")


def test_lesson_is_usable_before_running_after_running_and_after_reopening(page):
    open_notebook(page, LESSON)
    expect(page.locator("strong", has_text="Run All Cells")).to_be_in_viewport()
    cell = select_cell(page, "explore(")
    figure = cell.locator("img[alt]:not([alt='']):visible")
    expect(cell.get_by_text("For the slider")).to_be_visible()
    expect(figure).to_have_js_property("naturalWidth", 924)

    run_command(page, "notebook:run-all-cells")
    assert (
        page.evaluate("""jupyterapp.shell.currentWidget.content.model.toJSON().cells
        .flatMap(cell => cell.outputs ?? []).filter(output => output.ename)""")
        == []
    )
    select_cell(page, "explore(")
    initial_source = cell.locator(".widget-html img").get_attribute("src")
    cell.get_by_role("slider").press("ArrowLeft")
    expect(figure).not_to_have_attribute("src", initial_source)
    expect(cell.get_by_text("For the slider")).to_be_hidden()

    expect(run_cell(page, "check_exercise")).to_contain_text("returns nothing yet")
    source = "\n\ndef fit_least_squares(features, y):\n    return 1 / 0"
    run_edited_cell(page, "def fit_least_squares", source)
    expect(run_cell(page, "check_exercise")).to_contain_text("Line 4: return 1 / 0")

    run_command(page, "docmanager:save")
    close_notebooks(page)
    open_notebook(page, LESSON)
    select_cell(page, "explore(")
    expect(cell.get_by_text("model not found")).to_be_attached()
    expect(cell.get_by_text("model not found")).to_be_hidden()
    expect(figure).to_have_js_property("naturalWidth", 924)


def test_solution_stays_closed_until_it_is_clicked(page):
    open_notebook(page, LESSON)
    cell = select_cell(page, "### Exercise")
    for command in ["run-cell-and-select-next"] * 3 + ["insert-cell-below"]:
        run_command(page, f"notebook:{command}")
    expect(page.locator(".jp-Cell details[open]")).to_have_count(0)
    select_cell(page, "<summary>Solution")
    formula = cell.locator("details mjx-container").first
    expect(formula).to_be_hidden()
    cell.locator("summary").click()
    expect(formula).to_be_visible()


def test_link_opens_another_notebook_at_its_target(page, root_directory):
    link = nbformat.v4.new_markdown_cell(f"[Follow]({LESSON}#cell-id=full-rank)")
    metadata = nbformat.read(root_directory / LESSON, 4).metadata
    nbformat.write(
        nbformat.v4.new_notebook(cells=[link], metadata=metadata), root_directory / "link.ipynb"
    )
    run_command(page, "docmanager:open", path="link.ipynb")
    page.locator(".jp-Cell a[href*='cell-id']", has_text="Follow").click()
    expect(
        page.locator(".jp-Cell strong", has_text="(Full rank and uniqueness)")
    ).to_be_in_viewport()


def test_handout_shows_a_missing_id_and_a_banned_name(page, root_directory):
    open_notebook(page, "handout.ipynb")
    run_command(page, "notebook:run-all-cells")
    expect(page.get_by_text("Type your ID between")).to_be_in_viewport()

    run_edited_cell(page, 'STUDENT_ID = ""', 'STUDENT_ID = "s1"')
    run_command(page, "notebook:run-all-cells")
    run_edited_cell(page, "def variance", "def variance(x):\n    return np.var(x, ddof=1)")
    expect(run_cell(page, 'hw.check("variance"')).to_contain_text("Your answer uses var")
    run_edited_cell(page, "def variance", f"def variance(x):\n    {VARIANCE}")
    output = run_cell(page, 'hw.check("variance"')
    expect(output).to_contain_text("✓ passes")
    expect(output).not_to_contain_text("Your answer uses")

    select_cell(page, "**Your answer**").locator("em", has_text="click it and press Enter").click()
    page.keyboard.press("Enter")
    page.locator(".jp-MarkdownCell .cm-focused").wait_for()
    page.keyboard.press("Control+End")
    page.keyboard.type("Only if $b = 0$.")
    page.keyboard.press("Shift+Enter")
    run_command(page, "docmanager:save")
    notebook = parse(json.loads((root_directory / "handout.ipynb").read_bytes()))
    assert notebook.find_answers(load_master())["more_data"] == [("Only if $b = 0$.", {})]
