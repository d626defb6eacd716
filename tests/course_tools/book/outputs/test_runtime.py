import pytest

from course_tools.book.outputs.runtime import RUNTIME_DIRECTORY
from tests.course_tools.book.sample_book import read_page, run_build, write_files
from tests.course_tools.test_exercises import TEXT

PAGE = f"""\
# One

````{{exercise}} Mean
:label: ex-mean
```{{code-exercise}}
{TEXT}```
````

```{{solution}} ex-mean
Divide the sum by the count.
```
"""


@pytest.mark.parametrize(
    ("npm_script", "advice"),
    [(None, "install Node.js 18 or later with npm"), ("echo no network >&2; exit 1", "no network")],
)
def test_book_builds_without_a_working_npm(book, tmp_path, monkeypatch, npm_script, advice):
    write_files(book, {"book/01-one.md": PAGE, "book/02-two.md": "# Two\n"})
    if npm_script:
        write_files(tmp_path, {"bin/npm": f"#!/bin/sh\n{npm_script}\n"})
        (tmp_path / "bin/npm").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))
    (notice,) = [line for line in run_build(book).splitlines() if "will not run" in line]
    assert advice in notice
    assert not (book / "_build/html" / RUNTIME_DIRECTORY).exists()
    assert "data-bundle" not in read_page(book, "01-one")
