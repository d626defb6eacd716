"""Three builds: with solutions, without them in the same directory, and from the latter's wheel."""

import gzip
import io
import json
import re
import shutil
import zipfile
from types import SimpleNamespace

import pytest
from sphinx.config import Config
from sphinx.errors import ConfigError

from course_tools.book.transforms import solutions
from course_tools.distribution import WHEEL_PATH
from course_tools.exercises.runner import run_attempt
from tests.course_tools.book.sample_book import (
    LESSON,
    read_page,
    replace_text,
    run_build,
    write_config,
    write_files,
)

EXERCISES = """
````{exercise} Double · code, easy
:label: ex-double

```{code-exercise}
def double(x):  # PUBLICstarter
    ### BEGIN SOLUTION
    return 2 * x  # SECRETcode
    ### END SOLUTION
### CHECK
examples = [(1,), (3,), (4,)]
mistakes = [Mistake("PUBLICmistake", lambda x: x * x)]  # SECRETmistake
```

```{admonition} Hint
:class: dropdown
PUBLIChint
```
````

```{solution} ex-double
:label: sol-double
SECRETtext

$$
x + x
$$ (doubling)
```

```{exercise} Plot
:label: ex-plot
PUBLICexercise
```

```{solution-start} ex-plot
```

SECRETgated

![A diagram](diagram.svg)

```{code-cell}
import matplotlib.pyplot as plt
from lectures_lib.plotting import show

print("secretoutput".replace("secret", "SECRET"))  # SECRETcell
plt.plot([1, 2], color="#abc123")
show("SECRETalt")
```

```{solution-end}
```
"""
LINKS = "\nSee {ref}`sol-double`, [PUBLIClink](#sol-double) and {eq}`doubling`.\n"
SECRET_MARKERS = {"#abc123"} | {
    f"SECRET{name}"
    for name in ("code", "mistake", "text", "gated", "output", "cell", "alt", "image")
}
PUBLIC_MARKERS = {f"PUBLIC{name}" for name in ("starter", "mistake", "hint", "exercise")}


def iter_contents(content):
    yield content
    if content.startswith(b"\x1f\x8b"):  # Pagefind's index
        yield gzip.decompress(content)
    elif content.startswith(b"PK\x03\x04"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for name in archive.namelist():
                yield from iter_contents(archive.read(name))


def find_markers(paths, markers):
    return {
        marker
        for path in paths
        if path.is_file()
        for content in iter_contents(path.read_bytes())
        for marker in markers
        if marker.encode() in content
    }


def read_payload(book):
    pattern = r'<script type="application/json">(\{"key".*?)</script>'
    return json.loads(re.search(pattern, read_page(book, "01-one"))[1])


def test_no_output_file_contains_a_solution(book, tmp_path_factory, monkeypatch):
    # Without npm the build skips the Python runtime, which is slow to bundle.
    monkeypatch.setenv("PATH", "")
    files = {
        "book/01-one.md": LESSON + EXERCISES,
        "book/02-two.md": "# Links\n" + LINKS,
        "book/diagram.svg": '<svg xmlns="http://www.w3.org/2000/svg"><!--SECRETimage--></svg>',
    }
    write_files(book, files)
    write_config(book, repository_url="https://github.com/owner/name", site_url="")
    site = book / "_build/html"
    replace_text(book / "_config.yml", "html_copy_source: false", "html_copy_source: true")
    replace_text(book / "_config.yml", "    show_solutions: true\n", "")
    run_build(book)
    assert find_markers(site.rglob("*"), SECRET_MARKERS) == SECRET_MARKERS
    expected_payload = read_payload(book)

    replace_text(book / "_config.yml", "  config:\n", "  config:\n    show_solutions: false\n")
    replace_text(site / "notebooks/01-one.ipynb", "import uuid", "import uuid  # edit")
    run_build(book)
    assert find_markers(site.rglob("*"), SECRET_MARKERS) == set()
    for name in ("book/01-one.html", "notebooks/01-one.ipynb", WHEEL_PATH):
        assert find_markers([site / name], PUBLIC_MARKERS) == PUBLIC_MARKERS, name
    assert read_payload(book) == expected_payload
    assert run_attempt("double = lambda x: x + x", json.loads(expected_payload["check"]))[0].passed
    assert "PUBLIClink" in read_page(book, "02-two")
    assert read_page(book, "02-two").count("an unpublished solution") == 2
    assert "Edit this page" not in read_page(book, "01-one")
    assert (book / "notebooks/01-one-edited-1.ipynb").is_file()

    wheel_directory = tmp_path_factory.mktemp("wheel")
    shutil.unpack_archive(site / WHEEL_PATH, wheel_directory, "zip")
    run_build(wheel_directory / "course_template")
    assert read_payload(wheel_directory / "course_template") == expected_payload


def validate_config(directory, overrides):
    """Register the extension with Sphinx's own `Config`, which converts string overrides."""
    config, handlers = Config({}, overrides), {}
    app = SimpleNamespace(
        srcdir=directory,
        add_config_value=config.add,
        connect=lambda event, handler, **_: handlers.update({event: handler}),
    )
    solutions.register(app)
    handlers["config-inited"](app, config)


@pytest.mark.parametrize("value", ["false", "true", "flase", "", None, 0, 1, []])
def test_non_boolean_value_is_rejected(tmp_path, value):
    with pytest.raises(ConfigError, match="must be true or false"):
        validate_config(tmp_path, {"show_solutions": value})


@pytest.mark.parametrize(
    "text",
    [
        "show_solutions: false",
        "sphinx: {show_solutions: false}",
        "sphinx: {config: {show_solution: false}}",
        "sphinx: {config: {hide_solutions: true}}",
    ],
)
def test_misplaced_or_misspelt_key_is_rejected(tmp_path, text):
    (tmp_path / "_config.yml").write_text(text)
    with pytest.raises(ConfigError, match=r"use sphinx\.config\.show_solutions"):
        validate_config(tmp_path, {})
