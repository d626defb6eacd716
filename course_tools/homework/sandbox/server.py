"""Start and stop the fork server. It starts in the background, while the grader loads."""

import contextlib
import os
import pickle
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Self

from course_tools.homework.models import HomeworkError
from course_tools.homework.sandbox import bubblewrap
from course_tools.homework.sandbox.client import Sandbox, UnfinishedError
from course_tools.homework.sandbox.policy import Policy
from course_tools.homework.sandbox.preload import find_preloadable_modules
from course_tools.homework.sandbox.protocol import Setup

ENTRY_POINT = "from course_tools.homework.sandbox.runner import main; main()"


class SandboxUnavailableError(HomeworkError):
    """The fork server did not start."""


class Server:
    def __init__(self, policy: Policy, master_text: str = "") -> None:
        """The modules that `master_text` imports start to load at once."""
        self.policy = policy
        self._early_modules = sorted(find_preloadable_modules(master_text))
        self._resources = contextlib.ExitStack()
        is_wrapped = policy.isolation == "bubblewrap"
        self._wrappers = (
            list(bubblewrap.iter_commands(policy.private_paths)) if is_wrapped else [[]]
        )
        self.is_ready = False
        if self._wrappers:
            self._start_process(self._wrappers[0])

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def wait_until_ready(self, modules: Iterable[str], files: dict[str, bytes]) -> None:
        """Preload `modules` and give every job `files`. Only the first call has an effect."""
        if self.is_ready:
            return
        setup = Setup(replace(self.policy, private_paths=()), sorted(modules), files)
        error = ""
        for index, wrapper in enumerate(self._wrappers):
            if index:
                self._start_process(wrapper)
            try:
                self._control.sendall(pickle.dumps(setup))
                version = self._control.recv(1000).decode()
                with Sandbox(self) as sandbox:
                    sandbox.run_steps("example", "", [])
            except (OSError, UnfinishedError):
                self._log.seek(0)
                error = (self._log.read().strip() or "no error message").splitlines()[-1]
            else:
                self.is_ready = version == sys.version
                if self.is_ready:
                    return
                error = f"it runs Python {version}, not {sys.version}"
            self._resources.close()
        if self.policy.isolation == "bubblewrap":
            raise SandboxUnavailableError(bubblewrap.explain_failure(error))
        raise SandboxUnavailableError(f"Cannot start Python for the students' code: {error}")

    def open_session(self, remote_end: socket.socket) -> None:
        """Fork a session that serves `remote_end`. A forked worker may call this too."""
        socket.send_fds(self._control, [b"."], [remote_end.fileno()])

    def _start_process(self, wrapper: list[str]) -> None:
        enter = self._resources.enter_context
        self._log = enter(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115
        home = (
            str(bubblewrap.SCRATCH_DIRECTORY) if wrapper else enter(tempfile.TemporaryDirectory())
        )
        if self.policy.isolation == "user":
            Path(home).chmod(0o1777)
        project = bubblewrap.MOUNT_POINT if wrapper else bubblewrap.PROJECT_ROOT
        environment = {
            "HOME": home,
            "TMPDIR": home,
            "PATH": "/usr/bin:/bin",
            "LANG": "C.UTF-8",
            # Its workers look up their own PID in /proc, which shows another PID namespace.
            "JOBLIB_MULTIPROCESSING": "0",
            "MPLBACKEND": "agg",
            "MPL_IGNORE_SYSTEM_FONTS": "1",
            "PIP_NO_INDEX": "1",  # `%pip install` then fails at once instead of timing out
            "PYTHONHASHSEED": "0",
            "PYTHONPATH": os.pathsep.join(map(str, [*bubblewrap.get_import_path(), project])),
            "PYTHONWARNINGS": "ignore",
        }
        environment |= {f"{name}_NUM_THREADS": "1" for name in ("OPENBLAS", "OMP", "MKL")}
        self._control, remote_end = socket.socketpair()
        command = [*wrapper, str(bubblewrap.PYTHON), "-SPB", "-c", ENTRY_POINT]
        command += [str(remote_end.fileno()), self.policy.isolation, *self._early_modules]
        with remote_end:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=self._log,
                pass_fds=[remote_end.fileno()],
                env=environment,
                start_new_session=True,
            )
        enter(process)
        self._resources.callback(process.kill)
        enter(self._control)
