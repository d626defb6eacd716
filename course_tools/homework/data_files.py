"""Find the files that a master's code names, and give code a directory that holds them."""

import ast
import contextlib
import itertools
import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path, PurePath

MAX_DATA_MB = 32


def find_data_files(sources: Iterable[str], master_path: Path) -> list[str]:
    """Return the files below the master's directory that string literals in `sources` name.

    A path may be one literal, or a directory and a file name in two. Raise ValueError for a file
    that is elsewhere, since students and the sandbox would not have it.
    """
    directory = master_path.parent
    literals = {
        node.value
        for source in sources
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    # Unlike Path's methods, these two return False for a literal that is too long to be a path.
    is_file, is_directory = os.path.isfile, os.path.isdir
    parents = {""} | {text for text in literals if text.isidentifier() or text.endswith("/")}
    parents = {text for text in parents if is_directory(directory / text)}
    paths = {PurePath(*parts) for parts in itertools.product(parents, literals)}
    paths = {path for path in paths if is_file(directory / path)} - {PurePath(master_path.name)}
    for path in paths:
        if path.is_absolute() or ".." in path.parts:
            raise ValueError(f"{path} must be given as a relative path below {directory}")
    if sum((directory / path).stat().st_size for path in paths) > MAX_DATA_MB * 2**20:
        raise ValueError(f"its data files are larger than {MAX_DATA_MB} MB in total")
    return sorted(path.as_posix() for path in paths)


def write_files(files: Mapping[str, bytes], directory: Path) -> None:
    for name, content in files.items():
        (directory / name).parent.mkdir(parents=True, exist_ok=True)
        (directory / name).write_bytes(content)


@contextlib.contextmanager
def enter_scratch_directory(files: Mapping[str, bytes]) -> Iterator[None]:
    """Change to a new temporary directory that holds `files` and nothing else."""
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        write_files(files, Path(directory))
        yield
