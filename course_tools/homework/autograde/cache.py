"""Saved results, so that a run repeats only what has changed and an interrupted run resumes."""

import json
import sys
from collections.abc import Iterable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from course_tools.files import write_atomic
from course_tools.homework.master import Master
from course_tools.homework.models import (
    GradingResult,
    NotebookScore,
    QuestionScore,
    ReviewReason,
    compute_hash,
)
from course_tools.homework.sandbox.bubblewrap import PROJECT_ROOT
from course_tools.homework.sandbox.policy import Policy


def list_source_files() -> list[Path]:
    """Return the code and data sets on which a score depends."""
    packages = [PROJECT_ROOT / "lectures_lib", PROJECT_ROOT / "course_tools" / "homework"]
    patterns = ("*.py", "*.csv")
    return sorted(path for root in packages for pattern in patterns for path in root.rglob(pattern))


class ResultCache:
    def __init__(self, directory: Path, master: Master, policy: Policy) -> None:
        self.directory = directory
        directory.mkdir(parents=True, exist_ok=True)
        contents = [*map(Path.read_bytes, list_source_files()), *master.all_data_files.values()]
        settings = [master.text, master.seeds, replace(policy, private_paths=())]
        settings += [sys.version, np.__version__]
        self._fingerprint = compute_hash([repr(settings), *map(compute_hash, contents)])

    def get_path(self, content_hash: str, data_id: str) -> Path:
        return (
            self.directory / f"{compute_hash([self._fingerprint, content_hash, data_id])[:32]}.json"
        )

    def prune(self, used_paths: Iterable[Path | None]) -> None:
        for path in {*self.directory.glob("*.json"), *self.directory.glob(".*.tmp")} - {
            *used_paths
        }:
            path.unlink()


def save_result(path: Path, score: NotebookScore, details: dict[str, Any]) -> None:
    write_atomic(path, json.dumps({"score": asdict(score), "details": details}).encode())


def load_result(path: Path) -> GradingResult | None:
    try:
        fields = json.loads(path.read_bytes())["score"]
    except (FileNotFoundError, ValueError):
        return None
    fields["scores"] = {name: QuestionScore(**score) for name, score in fields["scores"].items()}
    fields["review_reasons"] = [ReviewReason(**reason) for reason in fields["review_reasons"]]
    return GradingResult(NotebookScore(**fields), path)


def load_details(result: GradingResult) -> dict[str, Any]:
    """Return the written `answers` as HTML, and the notebook's `cells`."""
    if result.details_path is None:
        return {"answers": {}, "cells": []}
    return json.loads(result.details_path.read_bytes())["details"]
