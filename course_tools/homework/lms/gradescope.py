"""A Gradescope autograder: the zip that sets it up, and the program that it runs.

Gradescope's containers cannot be relied on to allow namespaces. There the grader runs as root and
the student's code as `nobody`, who cannot read /autograder.
"""

import json
import os
import re
import stat
import sys
import zipfile
from dataclasses import asdict
from importlib import metadata
from pathlib import Path
from typing import Any, BinaryIO

from course_tools.homework.autograde.cache import list_source_files
from course_tools.homework.autograde.scoring import Autograder
from course_tools.homework.autograde.verify import verify_solution
from course_tools.homework.key import Seeds
from course_tools.homework.master import Master
from course_tools.homework.models import HomeworkError
from course_tools.homework.sandbox.bubblewrap import PROJECT_ROOT
from course_tools.homework.sandbox.client import Sandbox
from course_tools.homework.sandbox.policy import Policy
from course_tools.homework.sandbox.server import Server
from course_tools.homework.submissions.collect import collect_files, read_file
from course_tools.homework.submissions.inspection import inspect_file
from course_tools.homework.submissions.notebook import SubmittedNotebook
from lectures_lib.homework.student import normalise_id

# Gradescope's defaults are 768 MB, shared with the grader and the fork server, and 10 minutes.
POLICY = Policy("user", memory_mb=384)
SETUP_SCRIPT = """\
#!/usr/bin/env bash
set -euo pipefail
# The base image's Python is too old, so uv installs one where every user can read it.
apt-get update && apt-get install -y python3-venv
python3 -m venv /opt/uv && /opt/uv/bin/pip install uv
export UV_PYTHON_INSTALL_DIR=/opt/python
/opt/uv/bin/uv venv --python {python} /opt/course
cd /autograder/source
/opt/uv/bin/uv pip install --compile-bytecode --python /opt/course -r requirements.txt
cp -r packages/. /opt/course/lib/python{python}/site-packages
chmod -R a+rX,go-w /opt/course
"""
RUN_SCRIPT = """\
#!/usr/bin/env bash
exec /opt/course/bin/python -I -m course_tools.homework.lms.gradescope /autograder
"""
# The reason itself could quote a hidden input, so the student does not see it.
REVIEW_MESSAGE = (
    "NEEDS REVIEW: the notebook did not run as it should, or its ID is not yours. It must finish "
    "promptly, keep the given code, and use only the course's libraries and data. Submit again, "
    "or tell your instructor."
)


def write_autograder(master: Master, stream: BinaryIO) -> None:
    """Write the zip. It holds the master and this homework's seeds, but not the course key."""
    declared = metadata.requires("lectures-lib") or []
    names = [re.split(r"[^\w.-]", r)[0] for r in declared if "extra" not in r or "grading" in r]
    texts = {
        "setup.sh": SETUP_SCRIPT.format(python="{}.{}".format(*sys.version_info)),
        "run_autograder": RUN_SCRIPT,
        "requirements.txt": "".join(f"{name}=={metadata.version(name)}\n" for name in names),
        "homework.json": json.dumps({"name": master.name, "seeds": asdict(master.seeds)}),
        f"master/{master.name}.md": master.text,
    }
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            member = zipfile.ZipInfo(name)
            member.external_attr = (
                stat.S_IFREG | (0o700 if text.startswith("#!") else 0o600)
            ) << 16
            archive.writestr(member, text)
        for name, content in master.all_data_files.items():
            archive.writestr(f"master/{name}", content)
        shared_paths = [PROJECT_ROOT / "course_tools" / n for n in ("__init__.py", "files.py")]
        for path in [*list_source_files(), *shared_paths]:
            archive.writestr(
                f"packages/{path.relative_to(PROJECT_ROOT).as_posix()}", path.read_bytes()
            )


def grade_submission(
    autograder: Autograder, directory: Path, users: list[dict[str, Any]]
) -> tuple[dict[str, Any], list[str]]:
    """Return the content of results.json, and notes for the instructor.

    Students may resubmit without limit, so the marks stay hidden until they are published.
    """
    master = autograder.master
    notes = [f"Submitted by {user.get('name')} ({user.get('email')})" for user in users]
    try:
        files = [f for f in collect_files(directory) if f.name.lower().endswith(".ipynb")]
        if len(files) != 1:
            raise HomeworkError("hand in exactly one .ipynb file")
        submission = inspect_file(files[0], master)
        for reason in submission.review_reasons:
            raise HomeworkError(reason.message)
        if not submission.typed_id:
            raise HomeworkError("set STUDENT_ID")
    except HomeworkError as error:
        return {"score": 0, "output": f"NOT MARKED: {error}. Please submit again."}, notes
    score = autograder.score_notebook(SubmittedNotebook(read_file(files[0])), submission.typed_id)
    problems = [reason.message for reason in score.review_reasons]
    if not _may_be_submitter(submission.typed_id, users):
        problems.append(f"the ID {submission.typed_id} is not the submitter's")
    tests = [
        {
            "name": name,
            "score": question.points,
            "max_score": master.points[name],
            "output": "\n".join(
                filter(None, [question.verdict, question.call, question.mistake, question.cause])
            ),
            "visibility": "after_published",
        }
        for name, question in score.scores.items()
    ]
    results = {
        "score": sum(question.points for question in score.scores.values()),
        "output": REVIEW_MESSAGE
        if problems
        else f"Received {master.name} for ID {submission.typed_id}.",
        "tests": tests,
    }
    return results, [*notes, f"Typed ID: {submission.typed_id}", *problems, *score.flags]


def _may_be_submitter(typed_id: str, users: list[dict[str, Any]]) -> bool:
    """Gradescope gives `sid` only if the course's roster has student IDs."""
    emails = [str(user.get("email") or "") for user in users]
    student_ids = [user["sid"] for user in users if user.get("sid")]
    aliases = [*student_ids, *emails, *(email.partition("@")[0] for email in emails)]
    return not student_ids or normalise_id(typed_id) in map(normalise_id, aliases)


def run_autograder(root: Path, policy: Policy = POLICY) -> None:
    if policy.isolation == "user" and os.getuid() != 0:
        raise HomeworkError(
            "The autograder must start as root, to run student code as another user."
        )
    root.chmod(0o700)
    homework = json.loads((root / "source" / "homework.json").read_bytes())
    metadata_path = root / "submission_metadata.json"
    users = (
        json.loads(metadata_path.read_bytes()).get("users", []) if metadata_path.exists() else []
    )
    with Server(policy) as server:
        master = Master(
            root / "source" / "master" / f"{homework['name']}.md", Seeds(**homework["seeds"])
        )
        server.wait_until_ready([], master.data_files)
        with Sandbox(server) as sandbox:
            autograder = Autograder(master, sandbox)
            verify_solution(autograder)
            results, notes = grade_submission(autograder, root / "submission", users)
    (root / "results" / "results.json").write_text(json.dumps(results))
    # Only instructors see standard output. A hidden test would hide the total from the student.
    print(*notes, sep="\n")


if __name__ == "__main__":
    run_autograder(Path(sys.argv[1]))
