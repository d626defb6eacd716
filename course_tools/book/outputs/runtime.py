"""Publish the editor and the Python runtime for the coding exercises, where npm is present."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

from sphinx.application import Sphinx
from sphinx.environment import BuildEnvironment
from sphinx.util.logging import getLogger

import lectures_lib
from course_tools.book.targets import Target, get_target
from course_tools.exercises import runner
from course_tools.files import copy_files, hash_file

# Relative to the root of the site.
RUNTIME_DIRECTORY = "_static/python"
_SOURCE_DIRECTORY = Path(__file__).parents[1] / "runtime"
_SOURCE_NAMES = ("package.json", "package-lock.json", "bundle.js", "editor.js", "precompile.py")
# The Python version and the platform are those of the Pyodide in package.json.
_NUMPY_ARGUMENTS = (
    "numpy==2.6.0 --only-binary=:all: --python-version=3.14 --platform=pyemscripten_2026_0_wasm32"
)
_COMMAND_TIMEOUT_SECONDS = 600


def _run_command(directory: Path, *command: str) -> None:
    options: dict[str, Any] = {"capture_output": True, "text": True, "errors": "replace"}
    subprocess.run(command, cwd=directory, check=True, timeout=_COMMAND_TIMEOUT_SECONDS, **options)


def download_packages(npm: str, directory: Path) -> Path:
    """Install the locked npm packages in a directory, and download NumPy for Pyodide into it.

    Parameters
    ----------
    npm : str
        The path of the npm command.
    directory : Path

    Returns
    -------
    Path
        NumPy's wheel.
    """
    copy_files(_SOURCE_NAMES, _SOURCE_DIRECTORY, directory)
    _run_command(directory, npm, "ci", "--ignore-scripts", "--no-audit")
    _run_command(directory, sys.executable, "-m", "pip", "download", *_NUMPY_ARGUMENTS.split())
    return next(directory.glob("*.whl"))


def _bundle_runtime(npm: str, destination: Path) -> None:
    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as directory:
        wheel = download_packages(npm, Path(directory))
        _run_command(wheel.parent, "node", "bundle.js", wheel.name, "bundle")
        Path(directory, "bundle").rename(destination)


def _get_bundle(cache_directory: Path) -> Path | None:
    """Return the cached bundle, make it, or log in one line why it cannot be made."""
    inputs = [_NUMPY_ARGUMENTS, *(hash_file(_SOURCE_DIRECTORY / name) for name in _SOURCE_NAMES)]
    bundle = cache_directory / hashlib.sha256(repr(inputs).encode()).hexdigest()[:12]
    if bundle.is_dir():
        return bundle
    reason = "install Node.js 18 or later with npm, and build again"
    if npm := shutil.which("npm"):
        try:
            _bundle_runtime(npm, bundle)
            return bundle
        except subprocess.CalledProcessError as error:
            stderr = " ".join(error.stderr.split())[:300]
            reason = f"`{' '.join(error.cmd)}` failed: {stderr}"
        except (OSError, subprocess.TimeoutExpired) as error:
            reason = str(error)
    getLogger(__name__).info("The coding exercises will not run on the site: %s", reason)
    return None


def _write_library(destination: Path) -> str:
    """Zip the modules that the page imports, and return a hash of their contents."""
    root = Path(lectures_lib.__file__).parents[1]
    paths = {path.relative_to(root).as_posix(): path for path in root.glob("lectures_lib/**/*.py")}
    paths["runner.py"] = Path(runner.__file__)
    with zipfile.ZipFile(destination, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, path in sorted(paths.items()):
            archive.writestr(zipfile.ZipInfo(name), path.read_bytes(), zipfile.ZIP_DEFLATED)
    return hash_file(destination)[:12]


def _publish_runtime(app: Sphinx, env: BuildEnvironment) -> None:
    """Record the attributes that tell ``exercises.js`` where the runtime is, if there is one."""
    vars(env)["runtime_attributes"] = {}
    if get_target(app) is not Target.HTML:
        return
    destination = Path(app.outdir, RUNTIME_DIRECTORY)
    shutil.rmtree(destination, ignore_errors=True)
    sources = (Path(env.doc2path(docname)).read_bytes() for docname in env.found_docs)
    if not any(b"{code-exercise}" in source for source in sources):
        return
    if bundle := _get_bundle(Path(app.outdir).parent / "runtime"):
        # The hashes in the URLs stop a browser from mixing cached files of two builds.
        shutil.copytree(bundle, destination / bundle.name)
        library_hash = _write_library(destination / "library.zip")
        downloads = [path for path in bundle.iterdir() if path.suffix in (".wasm", ".zip")]
        vars(env)["runtime_attributes"] = {
            "data-bundle": f"python/{bundle.name}/",
            "data-library": f"python/library.zip?v={library_hash}",
            "data-byte-count": str(sum(path.stat().st_size for path in downloads)),
        }


def _add_script(app: Sphinx, docname: str, template: str, context: dict, doctree: Any) -> None:
    if 'class="code-exercise' in context.get("body", ""):
        attributes = vars(app.env)["runtime_attributes"]
        app.add_js_file("exercises.js", priority=600, loading_method="defer", **attributes)


def register(app: Sphinx) -> None:
    """Connect the handlers that publish the runtime, and load it on pages with exercises."""
    app.connect("env-updated", _publish_runtime)
    app.connect("html-page-context", _add_script)
