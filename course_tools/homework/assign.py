"""The work of `course assign`: verify a master, and write what students and Gradescope get."""

import json
from pathlib import Path

import nbformat
import yaml

from course_tools.distribution import format_library_check, normalise_site_url
from course_tools.files import open_atomic, write_atomic
from course_tools.homework.autograde.scoring import Autograder
from course_tools.homework.autograde.verify import verify_handout
from course_tools.homework.handout.format import hash_data_files
from course_tools.homework.handout.generate import generate_handout
from course_tools.homework.lms.gradescope import write_autograder
from course_tools.homework.master import Master
from course_tools.homework.models import HomeworkError
from course_tools.homework.sandbox.client import Sandbox
from course_tools.homework.sandbox.server import SandboxUnavailableError, Server
from course_tools.homework.sandbox.unconfined import UnconfinedRunner


def verify_master(master: Master, server: Server) -> None:
    """Grade the handout as `course grade` will, in the sandbox if this computer has one."""
    try:
        server.wait_until_ready([], master.data_files)
    except SandboxUnavailableError:
        verify_handout(Autograder(master, UnconfinedRunner(server.policy, master.data_files)))
    else:
        with Sandbox(server) as sandbox:
            verify_handout(Autograder(master, sandbox))


def write_handout(master: Master, output_directory: Path) -> list[Path]:
    """Write the notebook and its data files, and return their paths."""
    notebook_name = f"{master.name}.ipynb"
    library_check = format_library_check(_read_site_url(master))
    notebook = nbformat.writes(generate_handout(master, library_check=library_check))
    files = {notebook_name: f"{notebook}\n".encode(), **master.data_files}
    for path in set(output_directory.glob("*.ipynb")) - {output_directory / notebook_name}:
        _check_shared_data(master, path)
    for name, content in files.items():
        (output_directory / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomic(output_directory / name, content)
    return [output_directory / name for name in files]


def write_gradescope_zip(master: Master, output_directory: Path) -> Path:
    """Write it beside the handout's directory, so that sharing that directory cannot leak it."""
    resolved = output_directory.resolve()
    directory = resolved.with_name(f"{resolved.name}-private")
    directory.mkdir(mode=0o700, exist_ok=True)
    (directory / ".gitignore").write_text("*\n")
    path = directory / f"{master.name}-autograder.zip"
    with open_atomic(path, mode=0o600) as stream:
        write_autograder(master, stream)
    return path


def _read_site_url(master: Master) -> str:
    """Read ``html.baseurl`` from the book that holds the master, or from the current directory."""
    for directory in [*master.path.resolve().parents, Path.cwd()]:
        if (path := directory / "_config.yml").exists() and (directory / "_toc.yml").exists():
            try:
                config = yaml.safe_load(path.read_bytes()) or {}
                return normalise_site_url((config.get("html") or {}).get("baseurl"))
            except (yaml.YAMLError, ValueError) as error:
                raise HomeworkError(f"{path}: {error}") from error
    return ""


def _check_shared_data(master: Master, other_handout: Path) -> None:
    try:
        other_hashes = dict(json.loads(other_handout.read_bytes())["metadata"]["homework"]["data"])
    except (ValueError, KeyError, TypeError):
        return  # not a handout
    for name, content_hash in hash_data_files(master).items():
        if other_hashes.get(name, content_hash) != content_hash:
            raise HomeworkError(
                f"{other_handout} uses a different {name}. Choose another directory."
            )
