"""Compile an archive of Python modules to bytecode. ``bundle.js`` runs this inside Pyodide."""

import marshal
import re
from importlib.util import MAGIC_NUMBER
from zipfile import ZIP_DEFLATED, ZipFile

_UNUSED_PATTERN = re.compile(r"/(tests|f2py|include)/|_tests\.cpython|\.(pyi|pxd|a)$|/$")
# PEP 552's header, with no timestamp: there is no source file to compare it with.
_HEADER = MAGIC_NUMBER + bytes(12)


def precompile_archive(source_path: str, destination_path: str) -> None:
    """Copy a zip with bytecode in place of source, which would be compiled at every start.

    Parameters
    ----------
    source_path, destination_path : str
        The archives. Tests, headers and type stubs are omitted.
    """
    with ZipFile(source_path) as source, ZipFile(destination_path, "w", ZIP_DEFLATED) as compiled:
        for name in source.namelist():
            if _UNUSED_PATTERN.search(name):
                continue
            if name.endswith(".py"):
                code = compile(source.read(name), name, "exec", dont_inherit=True)
                compiled.writestr(f"{name}c", _HEADER + marshal.dumps(code))
            else:
                compiled.writestr(name, source.read(name))
