"""Find the book, and refuse a directory whose contents a build would publish."""

import os
from pathlib import Path

from course_tools.distribution import get_template_directory
from course_tools.exams.options import ExamError

_PACKAGE_ROOT = Path(__file__).resolve().parents[2]
_PACKAGES = ("course_tools", "lectures_lib")
# The subdirectories of a book's root that are published, and what publishes each.
_PUBLISHED_DIRECTORIES = {
    "book": "which `pip` copies into the wheel and `course init` into a new book",
    "_build": "which holds the site",
    "_static": "which Jupyter Book copies into the site",
    **dict.fromkeys(_PACKAGES, "which is copied into the wheel that the site publishes"),
}


def _find_book_root(path: Path) -> Path | None:
    roots = (root for root in [path, *path.parents] if (root / "_toc.yml").is_file())
    return next((root for root in roots if (root / "book").is_dir()), None)


def find_book_directory() -> Path:
    """Return the root of the book that contains the working directory, or of the installed one."""
    return _find_book_root(Path.cwd()) or get_template_directory().resolve()


def _is_within(path: Path, directory: Path) -> bool:
    # samefile allows for symbolic links and for a case-insensitive file system.
    return directory.exists() and any(
        parent.exists() and parent.samefile(directory) for parent in [path, *path.parents]
    )


def _list_link_targets(directory: Path) -> dict[Path, Path]:
    paths = (
        Path(parent, name)
        for parent, directory_names, file_names in os.walk(directory)
        for name in directory_names + file_names
    )
    return {path: path.resolve() for path in paths if path.is_symlink()}


def check_unpublished(option_name: str, directory: Path, book_directory: Path) -> None:
    """Raise `ExamError` if `directory`, or a file in it, is in or linked from a published one."""
    resolved = directory.resolve()
    paths = [resolved, *(path.resolve() for path in resolved.glob("*") if path.is_symlink())]
    roots = {book_directory, *filter(None, map(_find_book_root, [directory.absolute(), *paths]))}
    published = {_PACKAGE_ROOT / name: _PUBLISHED_DIRECTORIES[name] for name in _PACKAGES} | {
        root / name: reason
        for root in sorted(roots)
        for name, reason in _PUBLISHED_DIRECTORIES.items()
    }
    advice = "Choose a directory outside the book."
    for parent, reason in published.items():
        for path in paths:
            if path.is_relative_to(parent) or _is_within(path, parent):
                raise ExamError(f"{option_name}: {path} is inside {parent}, {reason}. {advice}")
        if parent.name == "_build":
            continue  # generated, and large
        for link, target in _list_link_targets(parent).items():
            if _is_within(target, resolved) or any(_is_within(path, target) for path in paths):
                raise ExamError(
                    f"{option_name}: the symbolic link {link} exposes {directory} in {parent}, "
                    f"{reason}. Remove the link."
                )


def is_in_book(directory: Path) -> bool:
    """Return whether `directory` is under a book's root, from where it could be committed."""
    return _find_book_root(directory.resolve()) is not None
