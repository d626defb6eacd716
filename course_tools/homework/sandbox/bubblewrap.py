"""The bubblewrap command. It mounts Python, its packages and our sandbox code, all read-only."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

PROJECT_ROOT = Path(__file__).resolve().parents[3]
# The only parts of the project that are mounted, at MOUNT_POINT.
PROJECT_PATHS = ["lectures_lib", "course_tools/homework/sandbox"]
PROJECT_PATHS += ["course_tools/homework/data_files.py"]
MOUNT_POINT = Path("/course")
PYTHON = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
# Not /tmp: each job mounts a new one, which would hide a Python installed under /tmp.
SCRATCH_DIRECTORY = Path("/scratch")
SYSTEM_PATHS = ["/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/local/lib"]
SYSTEM_PATHS += ["/usr/share", "/etc/alternatives", "/etc/ld.so.cache", "/etc/matplotlibrc"]
MIN_VERSION = (0, 5)  # for --perms
APPARMOR_PROFILE = Path("/etc/apparmor.d/bwrap-userns-restrict")
APPARMOR_SETTING = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")


def get_import_path() -> list[Path]:
    """Return the standard library and installed packages, but no checkout or working directory."""
    standard_library = Path(os.__file__).resolve().parent
    entries = [Path(entry).resolve() for entry in sys.path if entry]
    return [
        p for p in entries if p.is_relative_to(standard_library) or p.name.endswith("-packages")
    ]


def iter_commands(private_paths: Iterable[Path]) -> Iterator[list[str]]:
    """Yield the commands that can start the sandbox, in order of preference."""
    if not (executable := shutil.which("bwrap")):
        return
    command = [executable, "--die-with-parent", "--new-session", "--cap-drop", "ALL"]
    command += [f"--unshare-{kind}" for kind in ("ipc", "pid", "net", "uts", "cgroup-try")]
    mounts = ["--proc", "/proc", "--dev", "/dev"]
    mounts += ["--perms", "1777", "--tmpfs", str(SCRATCH_DIRECTORY), *_list_mounts(private_paths)]
    mounts += ["--remount-ro", "/dev", "--remount-ro", "/", "--chdir", "/"]
    if os.getuid() == 0:
        # The runner then drops root permanently; a user namespace would only remap it.
        yield [*command, "--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", *mounts]
    yield [*command, "--unshare-user", "--uid", "65534", "--gid", "65534", *mounts]


def explain_failure(error: str) -> str:
    """Return the message for a sandbox that did not start, with the remedy for its cause."""
    message = "Student code needs a sandbox, and bubblewrap cannot start one here"
    if not (executable := shutil.which("bwrap")):
        return (
            f"{message}: it is not installed.\nOn Debian or Ubuntu: sudo apt install bubblewrap. "
            "For other systems see book/guides/sandbox.md.\n"
            "To run your own notebooks with all your permissions instead, pass --no-sandbox."
        )
    version = subprocess.run([executable, "--version"], capture_output=True, text=True).stdout
    numbers = tuple(map(int, re.findall(r"\d+", version)))
    if numbers and numbers < MIN_VERSION:
        minimum = ".".join(map(str, MIN_VERSION))
        return f"{message}: this is {version.strip()}, and {minimum} or later is required."
    commands = []
    if APPARMOR_PROFILE.exists():
        commands.append(f"sudo apparmor_parser --remove {APPARMOR_PROFILE}")
    if APPARMOR_SETTING.exists() and APPARMOR_SETTING.read_text().strip() == "1":
        commands.append(f"sudo sysctl -w kernel.{APPARMOR_SETTING.name}=0")
    if commands:
        remedy = "AppArmor restricts user namespaces. To allow them until the next restart:"
        return "\n".join([f"{message}: {error}", remedy, *(f"  {line}" for line in commands)])
    return f"{message}: {error}\nSee book/guides/sandbox.md, which covers Docker and Ubuntu."


def _list_mounts(private_paths: Iterable[Path]) -> list[str]:
    # Python finds its libraries from its resolved path, so these are mounted at theirs.
    prefixes = [Path(prefix).resolve() for prefix in (sys.base_prefix, sys.prefix)]
    required = [prefix / name for prefix in prefixes for name in ("lib", "lib64")]
    required += [*map(Path, SYSTEM_PATHS), PYTHON, *get_import_path()]
    required = sorted({path for path in required if path.exists()})
    mounts = [(path, path) for path in _keep_outermost(required)]
    arguments: list[str] = []
    if not any(path.is_relative_to("/tmp") for path in required):
        arguments += ["--symlink", str(SCRATCH_DIRECTORY), "/tmp"]
    mounts += [(PROJECT_ROOT / path, MOUNT_POINT / path) for path in PROJECT_PATHS]
    masked_paths = _select_masked_paths(private_paths, required)
    for source, target in mounts:
        arguments += ["--dir", str(target.parent), "--ro-bind", str(source), str(target)]
        for path in masked_paths:
            if path.is_relative_to(source.resolve()):
                mask = str(target / path.relative_to(source.resolve()))
                if path.is_dir():
                    arguments += ["--tmpfs", mask, "--remount-ro", mask]
                else:
                    arguments += ["--ro-bind", os.devnull, mask]
    return arguments


def _select_masked_paths(private_paths: Iterable[Path], required: list[Path]) -> list[Path]:
    """A file's siblings may be other masters, so mask its directory unless that is required."""
    candidates = {path.resolve() for path in [*private_paths, PROJECT_ROOT] if path.exists()}
    candidates |= {path.parent for path in candidates if path.is_file()}
    candidates -= {PROJECT_ROOT / path for path in PROJECT_PATHS}
    resolved = [path.resolve() for path in required]
    return _keep_outermost(
        [c for c in candidates if not any(p.is_relative_to(c) for p in resolved)]
    )


def _keep_outermost(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not any(other in path.parents for other in paths)]
