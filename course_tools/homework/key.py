"""The course key, and the seeds that each homework derives from it."""

import hmac
import secrets
from dataclasses import dataclass
from pathlib import Path

from course_tools.files import write_atomic
from course_tools.homework.models import HomeworkError


@dataclass(frozen=True)
class Seeds:
    """One homework's seeds. They reveal neither the key nor another homework's seeds."""

    data: str
    hidden: str


def create_key(path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomic(path, f"{secrets.token_hex(16)}\n".encode(), mode=0o600)


def read_key(path: Path) -> str:
    if not path.exists():
        raise HomeworkError(
            f"There is no course key in {path}. Copy that file from the computer that ran "
            "`course assign`, or give the key with --key or COURSE_KEY."
        )
    if not (key := path.read_text("utf-8-sig").strip()):
        raise HomeworkError(
            f"The course key in {path} is empty. Restore it from your backup or, if you have "
            "handed out no homework, delete the file."
        )
    return key


def derive_seeds(key: str, homework_name: str) -> Seeds:
    if not key.strip():
        raise HomeworkError("The course key is empty.")

    def derive_seed(purpose: str) -> str:
        message = f"{purpose}:{homework_name}".encode()
        return hmac.new(key.encode(), message, "sha256").hexdigest()[:24]

    return Seeds(data=derive_seed("data"), hidden=derive_seed("hidden"))
