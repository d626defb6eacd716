"""The fork server that runs inside the sandbox.

Importing the scientific libraries takes longer than running a notebook, so this imports them once.
It forks a session for each of the grader's workers, and a session forks for each job. Only that
last fork reads student code, and it has its own namespaces, so no state passes between students.
"""

import contextlib
import ctypes
import gc
import importlib
import os
import pickle
import resource
import signal
import socket
import sys
import tempfile
import traceback
from collections.abc import Callable
from pathlib import Path
from typing import Any

import psutil

from course_tools.homework.data_files import write_files
from course_tools.homework.sandbox.policy import MAX_DISK_BYTES, MAX_PROCESSES, MB
from course_tools.homework.sandbox.protocol import Event, Setup
from course_tools.homework.sandbox.shell import GradingShell, create_shell, run_job

NOBODY = 65534
CLONE_NEWNS, CLONE_NEWIPC, CLONE_NEWUSER = 0x20000, 0x8000000, 0x10000000
CLONE_NEWPID, CLONE_NEWNET = 0x20000000, 0x40000000
PR_SET_DUMPABLE, PR_SET_NO_NEW_PRIVS, CAPABILITY_VERSION_3 = 4, 38, 0x20080522
LIBC = ctypes.CDLL(None, use_errno=True)


def call_libc(name: str, *arguments: Any) -> None:
    if getattr(LIBC, name)(*arguments) != 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")


def fork_process(target: Callable[..., None], *arguments: Any) -> int:
    if pid := os.fork():
        return pid
    try:
        target(*arguments)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(0)


def enter_namespaces(flags: int) -> None:
    user_id, group_id = os.getuid(), os.getgid()
    call_libc("unshare", CLONE_NEWUSER | flags)
    Path("/proc/self/setgroups").write_text("deny")
    Path("/proc/self/uid_map").write_text(f"{user_id} {user_id} 1")
    Path("/proc/self/gid_map").write_text(f"{group_id} {group_id} 1")


def preload_modules(names: list[str]) -> None:
    for name in names:
        with contextlib.suppress(Exception):  # the student's own import will report it
            importlib.import_module(name)


def serve(control: socket.socket, drop_root: bool, early_modules: list[str]) -> None:
    """`early_modules` load while the grader is still reading the master."""
    gc.disable()
    if drop_root and os.getuid() == 0:
        os.setgroups([])
        os.setgid(NOBODY)
        os.setuid(NOBODY)
        call_libc("prctl", PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
        call_libc("prctl", PR_SET_DUMPABLE, 1, 0, 0, 0)  # needed to write its own uid_map
    shell = create_shell()
    preload_modules(early_modules)
    with control.makefile("rb") as stream:
        setup: Setup = pickle.load(stream)
    preload_modules(setup.modules)
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.subplots()  # the first figure loads the backend
        pyplot.close()
    # Run each code path once, so that no job pays for its lazy imports and regular expressions.
    shell.run_cell("0", store_history=True)
    with tempfile.TemporaryDirectory():
        psutil.Process().memory_info()
    gc.freeze()
    gc.enable()
    control.sendall(sys.version.encode())
    while descriptors := socket.recv_fds(control, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as session:
            fork_process(serve_session, control, session, shell, setup)


def serve_session(
    control: socket.socket, session: socket.socket, shell: GradingShell, setup: Setup
) -> None:
    control.close()
    if setup.policy.isolation == "bubblewrap":
        enter_namespaces(CLONE_NEWNET)  # concurrent students must not share a loopback device
    session.sendall(str(os.getpid()).encode())
    while descriptors := socket.recv_fds(session, 1, 1)[1]:
        with socket.socket(fileno=descriptors[0]) as channel:
            supervisor = fork_process(supervise_job, session, channel, shell, setup)
        os.waitpid(supervisor, 0)


def supervise_job(
    session: socket.socket, channel: socket.socket, shell: GradingShell, setup: Setup
) -> None:
    """Start the student's process, and kill it and its children when the grader signals."""
    if setup.policy.isolation == "bubblewrap":
        enter_namespaces(CLONE_NEWNS | CLONE_NEWPID | CLONE_NEWIPC)
        options = f"size={MAX_DISK_BYTES},nr_inodes=2000".encode()
        for mount_point in (os.environb[b"TMPDIR"], b"/dev/shm"):
            call_libc("mount", b"tmpfs", mount_point, b"tmpfs", 0, options)
    address_space = psutil.Process().memory_info().vms + setup.policy.memory_mb * MB
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as directory:
        write_files(setup.files, Path(directory))
        pid = fork_process(run_confined, session, channel, shell, setup, directory, address_space)
        channel.close()
        session.recv(1)
        for kill in (os.killpg, os.kill):
            with contextlib.suppress(OSError):
                kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def run_confined(
    session: socket.socket,
    channel: socket.socket,
    shell: GradingShell,
    setup: Setup,
    directory: str,
    address_space: int,
) -> None:
    session.close()
    os.setsid()
    os.chdir(directory)
    sys.path.append(directory)
    limits = {resource.RLIMIT_FSIZE: MAX_DISK_BYTES, resource.RLIMIT_CORE: 0}
    if sys.platform == "linux":
        limits |= {resource.RLIMIT_AS: address_space, resource.RLIMIT_NOFILE: 128}
    if setup.policy.isolation == "bubblewrap":
        # With no mapped user and no capabilities it can neither undo the mounts nor add any.
        call_libc("unshare", CLONE_NEWUSER)
        header = (ctypes.c_uint32 * 2)(CAPABILITY_VERSION_3, 0)
        call_libc("capset", header, (ctypes.c_uint32 * 6)())
    if setup.policy.isolation != "none":
        limits[resource.RLIMIT_NPROC] = 4 * MAX_PROCESSES  # this limit counts threads
    for kind, limit in limits.items():
        resource.setrlimit(kind, (limit, limit))
    os.dup2(1, 2)
    pid = os.getpid()
    with channel.makefile("rwb") as stream:

        def report(event: Event) -> None:
            if os.getpid() != pid:  # the student's code forked
                os._exit(0)
            stream.write(event.encode())
            if event.result is None:  # a result is sent with the event that follows it
                stream.flush()

        run_job(shell, pickle.load(stream), report)


def main() -> None:
    descriptor, isolation, *early_modules = sys.argv[1:]
    del sys.argv[1:]
    serve(socket.socket(fileno=int(descriptor)), isolation != "none", early_modules)
