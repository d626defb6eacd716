"""Choose an exam's questions: a mix of kinds, spread evenly over the lessons."""

import difflib
import hashlib
from collections import Counter

from course_tools.exams.models import BankEntry, Exposure
from course_tools.exams.options import MINUTES_PER_POINT, ExamError, ExamOptions
from course_tools.questions.bank import Kind

_POINT_SHARES = {Kind.CHOICE: 0.3, Kind.NUMERICAL: 0.4, Kind.DERIVATION: 0.3}
# A lesson gets up to this many times its share, rather than another using a question on the site.
_UNSEEN_SHARE_FACTOR = 1.5


def select_entries(entries: list[BankEntry], options: ExamOptions, seed: str) -> list[BankEntry]:
    """Return the exam's questions in order: by kind, and then by lesson."""
    _check_names(entries, options)
    # A question's rank depends on no other question. min() returns the first of equal entries.
    ranked = sorted(
        (entry for entry in entries if entry.lesson in options.lessons),
        key=lambda entry: hashlib.sha256(f"{seed}:{entry.lesson}:{entry.name}".encode()).digest(),
    )
    max_points = options.minutes // MINUTES_PER_POINT
    selected = [entry for entry in ranked if entry.name in options.included_names]
    if (required_points := sum(entry.points for entry in selected)) > max_points:
        raise ExamError(
            f"The questions in --include need --minutes {required_points * MINUTES_PER_POINT}."
        )
    unused = [entry for entry in ranked if entry.name not in options.included_names]
    for shares in (_POINT_SHARES, dict.fromkeys(Kind, 1.0)):
        while entry := _find_next_entry(selected, unused, max_points, shares, len(options.lessons)):
            selected.append(entry)
            unused.remove(entry)
    selected.sort(key=lambda entry: (list(Kind).index(entry.question.kind), entry.lesson))
    selected = _replace_excluded(selected, unused, options.excluded_names, max_points)
    if not selected:
        raise ExamError("No question fits. Raise --minutes, add --lessons or shorten --exclude.")
    return selected


def _check_names(entries: list[BankEntry], options: ExamOptions) -> None:
    names = {entry.name for entry in entries}
    for name in sorted((options.included_names | options.excluded_names) - names):
        similar = difflib.get_close_matches(name, sorted(names), n=1)
        advice = f" Did you mean {similar[0]}?" if similar else ""
        raise ExamError(f"No question is named {name!r}.{advice}")
    if both := options.included_names & options.excluded_names:
        raise ExamError(f"{min(both)} is in both --include and --exclude.")
    eligible_names = {entry.name for entry in entries if entry.lesson in options.lessons}
    for entry in entries:
        if entry.name in options.included_names - eligible_names:
            raise ExamError(f"--include {entry.name} needs {entry.lesson} in --lessons.")


def _find_next_entry(
    selected: list[BankEntry],
    unused: list[BankEntry],
    max_points: int,
    kind_shares: dict[Kind, float],
    lesson_count: int,
) -> BankEntry | None:
    """Find the least exposed question that fits, in a lesson that is below its share if any is."""
    lesson_points: Counter[int] = Counter()
    kind_points: Counter[Kind] = Counter()
    for entry in selected:
        lesson_points[entry.lesson] += entry.points
        kind_points[entry.question.kind] += entry.points
    free_points = max_points - kind_points.total()

    # A kind or a lesson may exceed its share by less than half a question.
    def is_eligible(entry: BankEntry) -> bool:
        kind = entry.question.kind
        is_within_share = kind_points[kind] + entry.points / 2 < kind_shares[kind] * max_points
        return is_within_share and entry.points <= free_points

    def compute_cost(entry: BankEntry) -> tuple[int, ...]:
        points = lesson_points[entry.lesson]
        factor = 1 if entry.exposure is Exposure.PAGE else _UNSEEN_SHARE_FACTOR
        is_over_share = points + entry.points / 2 >= factor * max_points / lesson_count
        # Long questions come first, so that short ones can even out the lessons.
        return points * is_over_share, entry.exposure, points, -entry.points

    return min(filter(is_eligible, unused), key=compute_cost, default=None)


def _replace_excluded(
    selected: list[BankEntry], unused: list[BankEntry], names: frozenset[str], max_points: int
) -> list[BankEntry]:
    """Put the most similar unused question at each excluded one's index, and keep the others."""
    spares = [entry for entry in unused if entry.name not in names]
    free_points = max_points - sum(entry.points for entry in selected)

    def take_spare(excluded: BankEntry, points: int) -> BankEntry | None:
        spare = min(
            (entry for entry in spares if entry.points <= points),
            key=lambda entry: (
                entry.question.kind != excluded.question.kind,
                entry.lesson != excluded.lesson,
                entry.exposure,
                -entry.points,
            ),
            default=None,
        )
        if spare:
            spares.remove(spare)
        return spare

    result = []
    for entry in selected:
        if entry.name not in names:
            result.append(entry)
            continue
        free_points += entry.points
        if spare := take_spare(entry, free_points):
            result.append(spare)
            free_points -= spare.points
    # A replacement may be shorter. Extra questions go last, so that no question's number changes.
    while result and (spare := take_spare(result[-1], free_points)):
        result.append(spare)
        free_points -= spare.points
    return result
