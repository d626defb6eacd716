"""The limits under which student code runs."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

MB = 2**20
MAX_PROCESSES, MAX_DISK_BYTES = 16, 64 * MB


@dataclass(frozen=True)
class Policy:
    """The isolation `user` is an unprivileged account with no namespaces, for Gradescope."""

    isolation: Literal["bubblewrap", "user", "none"] = "bubblewrap"
    private_paths: tuple[Path, ...] = ()
    timeout_seconds: float = 10
    memory_mb: int = 2048

    @property
    def notebook_timeout_seconds(self) -> float:
        """The wall-clock limit for one notebook, over all restarts."""
        return 12 * self.timeout_seconds
