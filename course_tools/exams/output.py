"""Write an exam's files. Those of an earlier, different exam are moved and never overwritten."""

import itertools
from collections.abc import Iterable, Mapping
from pathlib import Path

from course_tools.files import write_atomic

STUDENT_DIRECTORY = "for-students"
INSTRUCTOR_DIRECTORY = "instructor-only"


def write_files(
    directory: Path, files: Mapping[str, bytes], reserved_names: Iterable[str]
) -> list[str]:
    """Write `files`, whose keys are relative to `directory`, and return notices for the user.

    `reserved_names` are all the files that a run in the same format can write.
    """
    notices = []
    existing = [name for name in reserved_names if (directory / name).exists()]
    for name in (INSTRUCTOR_DIRECTORY, *(Path(name).parent.name for name in files)):
        _create_subdirectory(directory / name)
    if any((directory / name).read_bytes() != files.get(name) for name in existing):
        backup_directory = _move_to_backup(directory, existing)
        notices.append(
            f"A different exam was here, and is now in {backup_directory}. "
            "If you have printed or imported it, mark it with the key there."
        )
        own_paths = {directory / name for name in files}
        notices += [
            f"{path} was left as it is, and may belong to the earlier exam."
            for parent in sorted({path.parent for path in own_paths})
            for path in sorted(parent.glob("*.pdf"))
        ]
    for name, content in files.items():
        if not (path := directory / name).exists():
            write_atomic(path, content)
    return notices


def _create_subdirectory(path: Path) -> None:
    if not path.is_dir():
        path.mkdir(mode=0o700 if path.name == INSTRUCTOR_DIRECTORY else 0o777, parents=True)
        (path / ".gitignore").write_bytes(b"*\n")


def _move_to_backup(directory: Path, names: list[str]) -> Path:
    paths = (directory / INSTRUCTOR_DIRECTORY / f"replaced-{n}" for n in itertools.count(1))
    backup_directory = next(path for path in paths if not path.exists())
    backup_directory.mkdir()
    for name in names:
        (directory / name).rename(backup_directory / Path(name).name)
    return backup_directory
