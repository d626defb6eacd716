import time

import pytest
from sphinx.errors import SphinxParallelError
from sphinx.util.parallel import ParallelTasks

from course_tools.book.patches import _terminate_and_reraise


def test_worker_error_is_raised_while_tasks_are_still_being_added(monkeypatch):
    monkeypatch.setattr(ParallelTasks, "terminate", _terminate_and_reraise)
    tasks = ParallelTasks(2)
    tasks.add_task(lambda: 1 / 0)
    with pytest.raises(SphinxParallelError, match="ZeroDivisionError"):
        for _ in range(300):
            time.sleep(0.1)
            tasks.add_task(lambda: None)
