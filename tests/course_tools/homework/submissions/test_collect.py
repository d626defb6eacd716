import zipfile

import pytest

from course_tools.homework.models import HomeworkError
from course_tools.homework.submissions import collect


def collect_zip(tmp_path, *names):
    with zipfile.ZipFile(tmp_path / "download.zip", "w") as archive:
        for name in names:
            archive.writestr(name, name)
    return collect.collect_files(tmp_path / "download.zip")


def test_system_files_are_ignored_and_names_are_unique(tmp_path):
    ignored = ["__MACOSX/._x", "a/.ipynb_checkpoints/x.ipynb", "directory/", ".DS_Store"]
    files = collect_zip(tmp_path, "\u00e9", "e\u0301", *ignored)
    assert [file.name for file in files] == ["\u00e9", "\u00e9 (2)"]
    assert {collect.read_file(file).decode() for file in files} == {"\u00e9", "e\u0301"}


def test_size_limits(tmp_path, monkeypatch):
    monkeypatch.setattr(collect, "MAX_FILE_MB", 0)
    with pytest.raises(ValueError, match="larger than"):
        collect.read_file(*collect_zip(tmp_path, "a.ipynb"))
    monkeypatch.setattr(collect, "MAX_ZIP_GB", 0)
    with pytest.raises(HomeworkError, match="would unpack to more"):
        collect_zip(tmp_path, "a.ipynb")
