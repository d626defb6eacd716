"""A two-lesson book with the real configuration, and a function that builds it."""

import os
import re
import shutil
import subprocess
import sys

import yaml

from tests.lessons.pages import ROOT

LESSON = """\
---
jupytext: {text_representation: {extension: .md, format_name: myst}}
kernelspec: {name: python3, display_name: Python 3}
---

# A lesson

```{code-cell}
import uuid
import lectures_lib as ll
```

Run {eval}`uuid.uuid4().hex` gave {eval}`ll.sample_variance([1, 2, 6])` as the variance.
"""


def create_book(book):
    write_files(
        book, {"book/index.md": "# Front\n", "book/01-one.md": LESSON, "book/02-two.md": LESSON}
    )
    write_toc(book, ["book/01-one", "book/02-two"])
    write_config(book, repository_url="", site_url="")
    shutil.copytree(ROOT / "lectures_lib", book / "lectures_lib")
    return book


def write_files(directory, texts):
    for name, text in texts.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_text(text, encoding="utf-8")


def write_toc(book, docnames):
    chapters = [{"file": docname} for docname in docnames]
    toc = {"format": "jb-book", "root": "book/index", "chapters": chapters}
    (book / "_toc.yml").write_text(yaml.safe_dump(toc))


def write_config(book, repository_url, site_url):
    config = yaml.safe_load((ROOT / "_config.yml").read_text(encoding="utf-8"))
    config["repository"]["url"], config["html"]["baseurl"] = repository_url, site_url
    (book / "_config.yml").write_text(yaml.safe_dump(config))


def run_build(book, *options, expect_success=True):
    command = [sys.executable, "-P", "-c", "from jupyter_book.cli.main import main; main()"]
    process = subprocess.run(
        [*command, "build", book, *options],
        env=os.environ | {"PYTHONPATH": f"{book}{os.pathsep}{ROOT}"},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    )
    assert (process.returncode == 0) == expect_success, process.stdout
    return process.stdout


def get_build_error(book, *options):
    return run_build(book, *options, expect_success=False).partition("The build stopped here:\n")[2]


def replace_text(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def read_page(book, name):
    return (book / f"_build/html/book/{name}.html").read_text(encoding="utf-8")


def read_run(book, name):
    """Return the page's run ID, which is new on each execution, and the value that it computed."""
    text = re.sub("<.*?>", "", read_page(book, name))
    return re.search(r"Run (\w+) gave ([\d.]+)", text).groups()
