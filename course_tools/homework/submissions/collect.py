"""List and read the files in a directory or zip. A zip is never extracted."""

import contextlib
import functools
import os
import re
import zipfile
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from unicodedata import normalize

from course_tools.homework.models import HomeworkError, SubmittedFile

MAX_FILES, MAX_FILE_MB, MAX_ZIP_GB = 20_000, 50, 8
IGNORED_PATH_PATTERN = re.compile(
    r"(^|/)(__MACOSX/|\.ipynb_checkpoints/|\.git/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)"
)


def collect_files(source: Path, excluded_directory: Path | None = None) -> list[SubmittedFile]:
    if source.is_dir():
        paths = (path for path in source.rglob("*") if path.is_file())
        paths = (path for path in paths if excluded_directory not in path.resolve().parents)
        files = [_describe_file(path, source) for path in paths]
    elif source.suffix.lower() == ".ipynb":
        files = [_describe_file(source, source.parent)]
    else:
        files = _list_zip(source)
    files = sorted(
        (f for f in files if not IGNORED_PATH_PATTERN.search(f.name)), key=lambda f: f.name
    )
    if not 0 < len(files) <= MAX_FILES:
        raise HomeworkError(f"{source} holds {len(files):,} files; expected 1 to {MAX_FILES:,}.")
    # A name is a key in the store, so it must be unique and the same on every file system.
    name_counts = Counter[str]()
    for index, file in enumerate(files):
        name = make_printable(normalize("NFC", file.name))
        name_counts[name] += 1
        suffix = f" ({name_counts[name]})" if name_counts[name] > 1 else ""
        files[index] = replace(file, name=name + suffix)
    return files


def read_file(file: SubmittedFile) -> bytes:
    if file.size > MAX_FILE_MB * 2**20:
        raise ValueError(f"it is larger than {MAX_FILE_MB} MB")
    if file.member_index is None:
        return file.path.read_bytes()
    archive = _open_zip(file.path, file.path.stat().st_ctime_ns, os.getpid())
    member = archive.infolist()[file.member_index]
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("its compression method is unsupported; extract the zip first")
    with archive.open(member) as stream:
        return stream.read(file.size)  # no further, even if the zip understates the size


def make_printable(text: str) -> str:
    return "".join(character if character.isprintable() else " " for character in text).strip()


@functools.lru_cache(maxsize=1)
def _open_zip(path: Path, changed_at: int, pid: int) -> zipfile.ZipFile:
    """`pid` is in the cache key because forked processes would share one file offset."""
    return zipfile.ZipFile(path)


def _describe_file(path: Path, directory: Path) -> SubmittedFile:
    status = path.stat()
    name = path.relative_to(directory).as_posix()
    return SubmittedFile(name, status.st_mtime, status.st_size, path)


def _list_zip(path: Path) -> list[SubmittedFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise HomeworkError(f"{path} is not a directory or a valid zip file ({error}).") from error
    if sum(member.file_size for member in members) > MAX_ZIP_GB * 2**30:
        raise HomeworkError(f"{path} would unpack to more than {MAX_ZIP_GB} GB.")
    files = []
    for index, member in enumerate(members):
        name, modified_at = member.filename.replace("\\", "/"), 0.0
        with contextlib.suppress(ValueError):  # some programs write no date
            modified_at = datetime(*member.date_time).timestamp()
        if not name.endswith("/"):
            files.append(SubmittedFile(name, modified_at, member.file_size, path, index))
    return files
