"""File operations that the tools share."""

import contextlib
import hashlib
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

MAX_MARKDOWN_BYTES = 1_000_000


def copy_file(source: Path, destination: Path) -> None:
    """Copy a file's contents, creating the destination's directory if necessary.

    Parameters
    ----------
    source, destination : Path
        The files. An existing `destination` is overwritten.
    """
    destination.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, destination)


def copy_files(relative_paths: Iterable[str | Path], source: Path, destination: Path) -> None:
    """Copy files to the same relative paths under another directory.

    Parameters
    ----------
    relative_paths : iterable of str or Path
        The files, relative to `source`.
    source, destination : Path
        The directories.
    """
    for relative_path in relative_paths:
        copy_file(source / relative_path, destination / relative_path)


def hash_file(path: Path) -> str:
    """Hash a file's contents.

    Parameters
    ----------
    path : Path
        The file.

    Returns
    -------
    str
        The SHA-256 digest in hexadecimal.
    """
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def read_markdown(path: Path) -> str:
    """Read a file of questions or slides, without the invisible spaces that would hide a marker.

    Parameters
    ----------
    path : Path

    Returns
    -------
    str

    Raises
    ------
    ValueError
        If the file is larger than `MAX_MARKDOWN_BYTES`, or is not UTF-8.
    """
    if path.stat().st_size > MAX_MARKDOWN_BYTES:
        raise ValueError(f"{path}: the file is larger than {MAX_MARKDOWN_BYTES:,} bytes")
    try:
        text = path.read_text(encoding="utf-8-sig").replace("\N{NO-BREAK SPACE}", " ")
    except UnicodeDecodeError as error:
        raise ValueError(f"{path}: save the file as UTF-8 text ({error})") from None
    return "".join(f"{line.rstrip()}\n" for line in text.split("\n"))


@contextlib.contextmanager
def open_atomic(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """Replace `path` when the block succeeds, keeping any symlink and, by default, its mode."""
    target = path.resolve()
    temporary = target.with_name(f".{target.name}.tmp")
    temporary.unlink(missing_ok=True)
    try:
        temporary.touch(0o666 if mode is None else mode)
        with temporary.open("wb") as stream:
            if mode is None and target.exists():
                shutil.copymode(target, temporary)
            yield stream
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_atomic(path: Path, content: bytes, mode: int | None = None) -> None:
    with open_atomic(path, mode) as stream:
        stream.write(content)
