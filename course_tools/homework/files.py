"""The lock on an output directory."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

from course_tools.homework.models import HomeworkError

# The subdirectory of an output directory that holds the lock, the cache and the backups.
STATE_DIRECTORY = ".saved"


@contextlib.contextmanager
def lock_directory(output_directory: Path) -> Iterator[None]:
    """Hold an exclusive lock. The kernel releases it if the process is killed."""
    import fcntl  # absent on Windows, where `course assign` imports this module

    path = output_directory / STATE_DIRECTORY / "lock"
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as stream:
        try:
            fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError as error:
            raise HomeworkError(
                f"Another `course grade` is writing to {output_directory}. Wait until it ends."
            ) from error
        yield
