"""Write the library's wheel, the zips of the notebooks, and the files that hosts require."""

import zipfile
from pathlib import Path

from sphinx.application import Sphinx

from course_tools.book.data import get_data_files
from course_tools.book.lessons import get_lesson_number, list_lessons
from course_tools.book.targets import Target, connect_on_success
from course_tools.book.urls import (
    ARCHIVE_PATH,
    LESSON_ARCHIVE_DIRECTORY,
    get_lesson_archive_path,
    get_notebook_path,
)
from course_tools.distribution import NOTEBOOK_DIRECTORY, WHEEL_PATH, build_wheel
from course_tools.exercises.solutions import remove_solutions
from course_tools.questions.bank import get_bank_path
from course_tools.slides.outline import get_outline_path
from course_tools.workspace import find_exported_files


def _write_zip(destination: Path, paths: list[Path], root: Path) -> None:
    destination.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in paths:
            archive.write(path, path.relative_to(root))


def _write_course_archives(app: Sphinx) -> None:
    site, env = Path(app.outdir), app.env
    published_paths = [image for image in env.images if image.startswith("book/")]
    for docname in env.found_docs:
        published_paths.append(f"{docname}.md")
        for path in get_data_files(env, docname).values():
            published_paths.append(str(path.relative_to(app.srcdir)))
    for lesson in list_lessons(env):
        lesson_number = get_lesson_number(lesson) or 0
        paths = (get_bank_path(lesson_number), get_outline_path(lesson_number))
        published_paths += [path for path in paths if Path(app.srcdir, path).exists()]
    page_texts = {}
    if not app.config.show_solutions:
        for name in (f"{docname}.md" for docname in env.found_docs):
            page_texts[name] = remove_solutions(Path(app.srcdir, name).read_text("utf-8-sig"))
    wheel = build_wheel(Path(app.srcdir), published_paths, site / NOTEBOOK_DIRECTORY, page_texts)
    _write_zip(site / ARCHIVE_PATH, [*find_exported_files(site / NOTEBOOK_DIRECTORY), wheel], site)


def _write_lesson_archives(app: Sphinx) -> None:
    site = Path(app.outdir)
    for stale_archive in (site / LESSON_ARCHIVE_DIRECTORY).glob("*.zip"):
        stale_archive.unlink()
    for lesson in list_lessons(app.env):
        if data_files := get_data_files(app.env, lesson):
            notebook = site / str(get_notebook_path(lesson))
            paths = [notebook, *(notebook.parent / name for name in data_files)]
            _write_zip(site / get_lesson_archive_path(lesson), paths, notebook.parent)


def _write_host_configuration(app: Sphinx) -> None:
    site = Path(app.outdir)
    (site / "binder").mkdir(exist_ok=True)
    (site / "binder" / "requirements.txt").write_text(f"./{WHEEL_PATH}\n")
    (site / "binder" / "runtime.txt").write_text("python-3.12\n")
    (site / ".nojekyll").touch()  # or GitHub Pages omits every directory that starts with "_"


def register(app: Sphinx) -> None:
    """Connect the writers to the end of an HTML build, after the notebooks' data is exported."""
    for handler in (_write_course_archives, _write_lesson_archives, _write_host_configuration):
        connect_on_success(app, Target.HTML, handler)
