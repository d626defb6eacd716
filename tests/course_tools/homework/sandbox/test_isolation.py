"""What student code can see and use."""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from course_tools.homework.sandbox import bubblewrap
from course_tools.homework.sandbox.client import Sandbox, UnfinishedError
from course_tools.homework.sandbox.policy import MAX_PROCESSES, Policy
from course_tools.homework.sandbox.protocol import Execute, Probe
from course_tools.homework.sandbox.server import Server
from tests.course_tools.homework.classroom import SPREAD


def evaluate(sandbox, code):
    """Return the value of `answer` after `code`, or the text of the failure."""
    executed, probed = sandbox.run_steps("s1", "", [Execute(code), Probe("answer")])
    failure = executed.failure or probed.failure
    return str(failure) if failure else probed.value


def test_the_checkout_and_other_files_are_invisible(sandbox, tmp_path):
    (tmp_path / "key").write_text("secret")
    root = bubblewrap.PROJECT_ROOT
    paths = [SPREAD, root / "book", root / "pyproject.toml", tmp_path / "key", Path("/usr/bin")]
    assert all(path.exists() for path in paths)
    code = f"import os\nanswer = [os.path.exists(p) for p in {[*map(str, paths)]}]"
    assert evaluate(sandbox, code) == [False] * 4 + [True]


@pytest.mark.usefixtures("server")
def test_private_paths_are_masked_inside_a_mounted_directory(tmp_path, monkeypatch):
    names = ["public.txt", "key", "marks/grades.csv", "masters/spread.md", "masters/next.md"]
    paths = [tmp_path / name for name in names]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_text("content")
    tmp_path.chmod(0o755)
    monkeypatch.setattr(bubblewrap, "SYSTEM_PATHS", [*bubblewrap.SYSTEM_PATHS, str(tmp_path)])
    private_paths = (tmp_path / "key", tmp_path / "marks", tmp_path / "masters" / "spread.md")
    with Server(Policy(private_paths=private_paths)) as server:
        server.wait_until_ready([], {})
        with Sandbox(server) as sandbox:
            contents = [evaluate(sandbox, f"answer = open({str(p)!r}).read()") for p in paths]
    assert [content == "content" for content in contents] == [True] + [False] * 4


def test_the_library_is_read_only(sandbox):
    code = "import lectures_lib\nopen(lectures_lib.__path__[0] + '/added.txt', 'w')"
    assert "Read-only" in evaluate(sandbox, code)


def test_there_is_no_network(sandbox):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        socket.create_connection(listener.getsockname()).close()
        code = f"import socket\nsocket.create_connection({listener.getsockname()}, 2)"
        assert evaluate(sandbox, code).startswith(("ConnectionRefusedError", "OSError"))


def test_no_state_passes_to_the_next_student(sandbox):
    code = (
        "import os, numpy\n"
        "path = os.environ['TMPDIR'] + '/note'\n"
        "answer = [os.path.exists(path), hasattr(numpy, 'note'), 'answer' in dir()]\n"
        "numpy.note = open(path, 'w')"
    )
    assert evaluate(sandbox, code) == evaluate(sandbox, code) == [False] * 3


def test_concurrent_students_share_no_file_or_socket(server, sandbox):
    code = (
        "import glob, socket, time\n"
        "name = str(time.time()) + '.note'\n"
        "open(name, 'w').close()\n"
        "listener = socket.socket(socket.AF_UNIX)\n"
        "listener.bind('\\0shared')\n"
        "time.sleep(1.5)\n"
        "notes = glob.glob('/proc/*/cwd/*.note') + glob.glob('/scratch/*/*.note')\n"
        "answer = all(note.endswith(name) for note in notes) and bool(notes)"
    )
    with Sandbox(server) as other, ThreadPoolExecutor() as executor:
        assert list(executor.map(evaluate, [sandbox, other], [code] * 2)) == [True, True]


@pytest.mark.parametrize(
    "code, error",
    [
        ("answer = bytearray(3 * 2**30)", "more than 2048 MB"),
        ("for n in range(9): f = open(str(n), 'wb'); f.write(bytes(2**24)); f.close()", "No space"),
        ("answer = 'x' * 2**25", "exceed 16 MB"),
        (
            "import subprocess, time\n"
            f"for _ in range({MAX_PROCESSES + 8}): subprocess.Popen(['sleep', '5'])\n"
            "time.sleep(5)",
            "processes",
        ),
    ],
)
def test_limits(sandbox, code, error):
    assert error in evaluate(sandbox, code)


def test_restarts_count_towards_the_notebooks_time_limit(sandbox):
    sandbox.policy = replace(sandbox.policy, timeout_seconds=0.5)
    steps = [Execute("import time; time.sleep(9)")] * 11
    with pytest.raises(UnfinishedError, match="still running after 6 s"):
        sandbox.run_steps("s1", "", steps, started_at=time.monotonic() - 5)


@pytest.mark.usefixtures("server")
def test_python_may_be_reached_through_a_symlinked_directory(tmp_path):
    (tmp_path / "python").symlink_to(sys.base_prefix)
    python = tmp_path / "python" / bubblewrap.PYTHON.relative_to(Path(sys.base_prefix).resolve())
    packages = [entry for entry in sys.path if entry.endswith("-packages")]
    script = (
        "from course_tools.homework.sandbox.server import *\n"
        "from course_tools.homework.sandbox.protocol import Probe\n"
        "with Server(Policy()) as server:\n"
        "    server.wait_until_ready([], {})\n"
        "    probe = Probe('__import__(\"sys\").version')\n"
        "    print(Sandbox(server).run_steps('s1', '', [probe])[0].value)"
    )
    import_path = os.pathsep.join([str(bubblewrap.PROJECT_ROOT), *packages])
    output = subprocess.check_output(
        [python, "-c", script], env=os.environ | {"PYTHONPATH": import_path}
    )
    assert output.decode().strip() == sys.version
