"""The ``show_solutions`` setting.

sphinx-exercise's ``hide_solutions`` leaves the content between ``solution-start`` and
``solution-end`` on the page. This removes solutions from the source, so no writer receives them.
"""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from docutils import nodes
from sphinx.application import Sphinx
from sphinx.config import Config
from sphinx.errors import ConfigError, SphinxWarning

from course_tools.book.doctree import find_admonitions
from course_tools.book.targets import Target, get_target
from course_tools.exercises.solutions import find_removed_labels, remove_solutions

_SETTING_PATH = "sphinx.config.show_solutions"


def _iter_key_paths(settings: Any, prefix: str = "") -> Iterator[str]:
    if isinstance(settings, dict):
        for key, value in settings.items():
            yield f"{prefix}{key}"
            yield from _iter_key_paths(value, f"{prefix}{key}.")


def _validate_setting(app: Sphinx, config: Config) -> None:
    if not isinstance(config.show_solutions, bool):
        raise ConfigError(
            f"show_solutions must be true or false, without quotes, not {config.show_solutions!r}"
        )
    # Jupyter Book ignores a misspelt or misplaced key, which would publish the solutions.
    path = Path(app.srcdir, "_config.yml")
    for key_path in _iter_key_paths(path.is_file() and yaml.safe_load(path.read_bytes())):
        key = key_path.rpartition(".")[2].lower()
        if re.search(r"(?<!re)solution", key) and key_path != _SETTING_PATH:
            raise ConfigError(f"_config.yml has the key {key_path}: use {_SETTING_PATH}")
    if not config.show_solutions:
        config.html_copy_source = False  # Sphinx would copy the original files to _sources


def _clear_output_directory(app: Sphinx) -> None:
    """Sphinx never deletes an earlier build's files, such as the figures of solutions."""
    if app.config.show_solutions or get_target(app) is Target.OTHER:
        return
    for path in Path(app.outdir).glob("[!.]*"):  # not .git or .doctrees
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink()


def _filter_source(app: Sphinx, docname: str, source: list[str]) -> None:
    if not app.config.show_solutions:
        try:
            source[0] = remove_solutions(source[0], keep_line_numbers=True)
        except ValueError as error:
            raise SphinxWarning(f"{docname}, {error}") from error
    if labels := find_removed_labels(source[0]):
        app.env.metadata[docname]["removed_labels"] = labels


def _reject_remaining_solutions(app: Sphinx, doctree: nodes.document) -> None:
    if not app.config.show_solutions and find_admonitions(doctree, "solution"):
        raise SphinxWarning(
            f"{app.env.docname}: show_solutions is false, but a solution could not be removed. "
            "Write it as a MyST directive in the page's own .md file, not in include or eval-rst."
        )


def register(app: Sphinx) -> None:
    """Add the setting, and the handlers that apply it."""
    # Without str among the types, Sphinx would convert the string "false" to True.
    app.add_config_value("show_solutions", True, "env", types=(bool, str))
    app.connect("config-inited", _validate_setting)
    app.connect("builder-inited", _clear_output_directory, priority=200)
    app.connect("source-read", _filter_source)
    app.connect("doctree-read", _reject_remaining_solutions)
