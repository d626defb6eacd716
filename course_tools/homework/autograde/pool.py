"""Score a class on all cores. Each result is saved as soon as it is known."""

import gc
import multiprocessing
import os
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any

from course_tools.homework.autograde import cache
from course_tools.homework.autograde.program import Template
from course_tools.homework.autograde.scoring import Autograder
from course_tools.homework.autograde.verify import verify_solution
from course_tools.homework.master import Master
from course_tools.homework.models import (
    GradeRecord,
    GradingResult,
    HomeworkError,
    NotebookScore,
    ReviewReason,
    Submission,
    compute_hash,
)
from course_tools.homework.sandbox.client import Sandbox
from course_tools.homework.sandbox.server import Server
from course_tools.homework.submissions.collect import read_file
from course_tools.homework.submissions.markdown import render_markdown
from course_tools.homework.submissions.notebook import SubmittedNotebook

MIN_PRELOAD_COUNT = 3
# Wraps an iterable of the given length, to show progress.
ProgressTracker = Callable[[Iterable[None], int], Iterable[None]]


class GradingPool:
    def __init__(
        self,
        master: Master,
        server: Server,
        cache_directory: Path,
        worker_count: int,
        track_progress: ProgressTracker,
    ) -> None:
        self.master, self.server = master, server
        self.worker_count, self.track_progress = worker_count, track_progress
        self.cache = cache.ResultCache(cache_directory, master, server.policy)
        self._scored_paths: set[Path] = set()
        self._autograder: Autograder | None = None

    def score_records(self, records: Sequence[GradeRecord]) -> None:
        """Set each record's `result`."""
        readable = [record for record in records if record.submission.is_readable]
        paths = [self.cache.get_path(r.submission.content_hash, r.data_id) for r in readable]
        tasks = {}
        for record, path in zip(readable, paths, strict=True):
            result = cache.load_result(path)
            # The cause of a review, such as a missing package, may have gone since the last run.
            if not result or (result.score.review_reasons and path not in self._scored_paths):
                tasks[path] = (record.submission, record.data_id, path)
            else:
                record.result = result
        if tasks:
            self._run_tasks(list(tasks.values()))
            self._scored_paths |= tasks.keys()
        for record, path in zip(readable, paths, strict=True):
            if path in tasks:
                record.result = cache.load_result(path) or GradingResult()

    def _run_tasks(self, tasks: list[tuple[Submission, str, Path]]) -> None:
        modules = _select_modules([submission for submission, _, _ in tasks])
        self.server.wait_until_ready(modules, self.master.data_files)
        self._template = Template(self.master)
        with Sandbox(self.server) as sandbox:
            verify_solution(Autograder(self.master, sandbox, self._template))
        gc.freeze()  # or each worker's collector would touch, and so copy, every page
        # A forked worker inherits the master and has nothing left to import.
        context = multiprocessing.get_context("fork")
        worker_count = min(self.worker_count, len(tasks))
        executor = ProcessPoolExecutor(worker_count, context, _start_worker, (self,))
        try:
            list(self.track_progress(executor.map(_run_task, tasks), len(tasks)))
        except BrokenProcessPool as error:
            raise HomeworkError("Grading was interrupted. Run this again to resume.") from error
        finally:
            executor.shutdown(cancel_futures=True)

    def score_submission(self, submission: Submission, data_id: str, path: Path) -> None:
        """Run in a worker."""
        details: dict[str, Any] = {"answers": {}, "cells": []}
        try:
            content = read_file(submission.file)
            if compute_hash(content) != submission.content_hash:
                raise ValueError("the file changed during the run")
            notebook = SubmittedNotebook(content)
            details = _render_details(notebook, self.master)
            if self._autograder is None:
                self._autograder = Autograder(self.master, Sandbox(self.server), self._template)
            score = (
                self._autograder.score_notebook(notebook, data_id) if data_id else NotebookScore()
            )
        except Exception as error:  # one notebook must not stop the batch
            reason = ReviewReason("grader-error", f"the grader failed on it ({error!r})")
            score, self._autograder = NotebookScore(review_reasons=[reason]), None
        cache.save_result(path, score, details)


def _select_modules(submissions: Sequence[Submission]) -> list[str]:
    counts = Counter(name for submission in submissions for name in submission.imported_modules)
    minimum = min(MIN_PRELOAD_COUNT, len(submissions))
    return [name for name, count in counts.items() if count >= minimum]


def _render_details(notebook: SubmittedNotebook, master: Master) -> dict[str, Any]:
    answers = {
        name: "".join(render_markdown(*passage) for passage in passages)
        for name, passages in notebook.find_answers(master).items()
    }
    cells = []
    for cell in notebook.cells:
        is_setup = cell.is_from_handout and "hw = Homework(" in cell.text
        pictures = "".join(render_markdown(f"![]({uri})") for uri in cell.list_pictures())
        cells += [] if is_setup else [{"text": cell.short_text, "pictures": pictures}]
    return {"answers": answers, "cells": cells}


_pool: GradingPool


def _start_worker(pool: GradingPool) -> None:
    global _pool
    _pool = pool
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _run_task(task: tuple[Submission, str, Path]) -> None:
    _pool.score_submission(*task)
