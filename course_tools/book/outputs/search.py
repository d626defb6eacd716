"""Replace Sphinx's search with a Pagefind index of sections, which ``search.js`` queries."""

import json
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any

from pagefind_bin import get_executable
from sphinx.application import Sphinx
from sphinx.builders.html import StandaloneHTMLBuilder
from sphinx.config import Config
from sphinx.errors import SphinxWarning

from course_tools.book.outputs.search_records import Record, collect_terms, extract_records
from course_tools.book.targets import Target, connect_on_success

# Relative to the root of the site.
INDEX_DIRECTORY = "pagefind"
_TEMPLATE_DIRECTORY = Path(__file__).parents[1] / "templates"
_HIGHLIGHT_SCRIPT = "_static/sphinx_highlight.js"
_UNUSED_FILE_PATTERNS = (
    "searchindex.js",
    "_static/searchtools.js",
    "_static/language_data.js",
    _HIGHLIGHT_SCRIPT,
    f"{INDEX_DIRECTORY}/pagefind-*ui.*",
    f"{INDEX_DIRECTORY}/pagefind-highlight.js",
)
# These sections mention many terms, and teach none.
_RECAP_TITLES = ("Summary", "Further reading", "Exercises")
_RECORD_TEMPLATE = """<html lang="en"><body>
<i data-pagefind-filter="url[data-url]" data-url="{url}"></i>
<i data-pagefind-filter="kind:{kind}"></i>
<i data-pagefind-meta="page[data-page]" data-page="{page_title}"></i>
<h1 data-pagefind-weight="{title_weight}">{title}</h1>
<p data-pagefind-weight="{prose_weight}">{prose}</p>
<p data-pagefind-weight="0.3">{code}</p>
</body></html>"""


def _add_templates(app: Sphinx, config: Config) -> None:
    config.templates_path.insert(0, str(_TEMPLATE_DIRECTORY))


def _disable_sphinx_index(app: Sphinx) -> None:
    if isinstance(app.builder, StandaloneHTMLBuilder):
        app.builder.search = False


def _collect_search_page(app: Sphinx) -> Iterator[tuple[str, dict, str]]:
    yield "search", {}, "search.html"


def _get_records_path(app: Sphinx, docname: str) -> Path:
    return Path(app.doctreedir, "search", f"{docname}.json")


def _save_records(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    """Pages are written in parallel processes, so their records pass through files."""
    if doctree is not None:
        records = extract_records(context["body"], app.builder.get_target_uri(docname))
        path = _get_records_path(app, docname)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(list(map(vars, records))), encoding="utf-8")


def _remove_highlight_script(
    app: Sphinx, docname: str, template: str, context: dict, doctree: Any
) -> None:
    """Sphinx's script blocks rendering, and would also act on the ``highlight`` parameter."""
    scripts = context["script_files"]
    scripts[:] = [script for script in scripts if script.filename != _HIGHLIGHT_SCRIPT]


def _render_record(record: Record) -> str:
    fields = {name: escape(value) for name, value in vars(record).items() if isinstance(value, str)}
    is_teaching = record.is_lesson_section and record.title not in _RECAP_TITLES
    title_weight, prose_weight = (7, 1) if is_teaching else (2, 0.5)
    return _RECORD_TEMPLATE.format(title_weight=title_weight, prose_weight=prose_weight, **fields)


def _write_index(app: Sphinx) -> None:
    """Index each record as a page of its own, since Pagefind ranks only whole pages."""
    records = [
        Record(**fields)
        for docname in sorted(app.env.found_docs)
        for fields in json.loads(_get_records_path(app, docname).read_bytes())
    ]
    index_directory = Path(app.outdir, INDEX_DIRECTORY)
    shutil.rmtree(index_directory, ignore_errors=True)
    with tempfile.TemporaryDirectory() as directory:
        for index, record in enumerate(records):
            Path(directory, f"{index}.html").write_text(_render_record(record), encoding="utf-8")
        command = [str(get_executable()), "--site", ".", "--output-path", str(index_directory)]
        process = subprocess.run(command, cwd=directory, capture_output=True, encoding="utf-8")
    if process.returncode:
        raise SphinxWarning(f"Pagefind exited with status {process.returncode}: {process.stderr}")
    terms = json.dumps(collect_terms(records), separators=(",", ":"))
    (index_directory / "terms.json").write_text(terms, encoding="utf-8")
    for pattern in _UNUSED_FILE_PATTERNS:
        for path in Path(app.outdir).glob(pattern):
            path.unlink()


def register(app: Sphinx) -> None:
    """Connect the handlers that write the search page and its index."""
    app.connect("config-inited", _add_templates)
    app.connect("builder-inited", _disable_sphinx_index)
    app.connect("html-collect-pages", _collect_search_page)
    app.connect("html-page-context", _save_records, priority=700)
    app.connect("html-page-context", _remove_highlight_script)
    connect_on_success(app, Target.HTML, _write_index)
