"""Decide whose each file is, and which of a student's files counts.

No other module does. Where names or time stamps leave doubt, the file needs review.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import PurePosixPath
from typing import TypeVar

from course_tools.homework.models import (
    COMPETING_FILE_KEY,
    SENDER_NAME_KEY,
    ClassList,
    GradeRecord,
    LmsMetadata,
    StoredSubmission,
    Submission,
)
from course_tools.homework.submissions import file_names
from course_tools.homework.submissions.file_names import CANVAS, MOODLE
from lectures_lib.homework.student import normalise_id

# A zip stores times to 2 s, and copying a directory stamps its files moments apart.
TIME_TOLERANCE_SECONDS = 2
MAX_FILES_PER_SENDER = 10
MAX_COPY_NUMBER_GAP = 4  # `hw (3)` and `hw (17)` were numbered with other students' downloads
MAX_COMPETING_FILES = 20  # bounds the work if a whole class types one ID
Item = TypeVar("Item")


def group_by(items: Iterable[Item], key: Callable[[Item], Hashable]) -> dict[Hashable, list[Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return dict(groups)


def identify_senders(submissions: Sequence[Submission], class_list: ClassList) -> list[LmsMetadata]:
    """Return each file's sender. A name that only resembles Canvas's gives none."""
    senders = [_select_sender(submission, class_list) for submission in submissions]
    from_canvas = [sender for sender in senders if sender.service == CANVAS]
    implausible: set[LmsMetadata] = set()
    for file_id, group in group_by(from_canvas, lambda sender: sender.file_id).items():
        files = {(s.user_id, file_names.find_identifying_words(s.original_name, "")) for s in group}
        if file_id and len(files) > 1:
            implausible.update(group)
    for group in group_by(from_canvas, lambda sender: sender.user_id).values():
        if (
            len({s.name for s in group}) > 1
            or len({s.file_id for s in group}) > MAX_FILES_PER_SENDER
        ):
            implausible.update(group)
    return [
        LmsMetadata(candidate_user_ids=(sender.user_id,))
        if sender in implausible and not _has_listed_name(sender, class_list)
        else sender
        for sender in senders
    ]


def _select_sender(submission: Submission, class_list: ClassList) -> LmsMetadata:
    typed_id = normalise_id(submission.typed_id)
    readings = file_names.parse_senders(submission.file.name)
    # hw_1_ID_name.ipynb was named by its student.
    readings = [s for s in readings if not (s.file_id and str(s.file_id) == typed_id)]
    listed = [sender for sender in readings if class_list.get_participant(sender)]
    if len(listed) <= 1:
        # Canvas has many more files than users, so file IDs are the larger numbers.
        return max(listed or readings, key=lambda sender: sender.file_id, default=LmsMetadata())
    owners = class_list.get_owners(typed_id)
    listed = [sender for sender in listed if _has_listed_name(sender, class_list)] or listed
    listed = [sender for sender in listed if class_list.get_participant(sender) in owners] or listed
    if len(listed) == 1:
        return listed[0]
    return LmsMetadata(candidate_user_ids=tuple(sender.user_id for sender in listed))


def _has_listed_name(sender: LmsMetadata, class_list: ClassList) -> bool:
    """Compare ASCII letters only: the two names may have been decoded differently."""
    if not (participant := class_list.get_participant(sender)):
        return False
    sent, listed = (
        {re.sub("[^a-z0-9]", "", word) for word in re.split(r"[\s,_]+", name.lower())} - {""}
        for name in (sender.name, participant.name)
    )
    if sender.service == CANVAS:  # which joins the words of a name
        joined = re.sub("[^a-z0-9]", "", sender.name)
        return not listed or any(word in joined for word in listed)
    return sent <= listed or (len(listed) > 1 and listed <= sent)


def match_stored(
    submissions: Sequence[Submission],
    senders: Sequence[LmsMetadata],
    stored_submissions: Sequence[StoredSubmission],
) -> list[StoredSubmission | None]:
    """Return each file's record from an earlier run. A record follows a renamed file."""
    orphans = {(stored.file_name, stored.version): stored for stored in stored_submissions}
    matches = [orphans.pop((s.file.name, s.version), None) for s in submissions]
    orphans_by_version = group_by(orphans.values(), lambda stored: stored.version)
    unmatched = [index for index, match in enumerate(matches) if match is None]
    for version, indices in group_by(unmatched, lambda i: submissions[i].version).items():
        pairs = [
            (index, stored)
            for index in indices[:MAX_COMPETING_FILES]
            for stored in orphans_by_version.get(version, [])
            if _may_be_renamed(stored, submissions[index], senders[index])
        ]
        if len(pairs) == 1:
            index, stored = pairs[0]
            matches[index] = stored
    return matches


def _may_be_renamed(stored: StoredSubmission, submission: Submission, sender: LmsMetadata) -> bool:
    if stored.lms_user_id and sender.user_id:
        return stored.lms_user_id == sender.user_id
    typed_id = normalise_id(submission.typed_id)
    shapes = {_get_id_shape(typed_id)} if _is_named_by_id(stored.file_name, typed_id) else set()
    names_other_id = not sender.user_id and _find_other_id(
        submission.file.name, typed_id, set(), shapes
    )
    # Two students' blank handouts have one version, but only a renamed file keeps its time too.
    has_same_time = stored.first_modified_at == submission.file.modified_at
    return (has_same_time or bool(typed_id and submission.is_readable)) and not names_other_id


def is_same_student(record: GradeRecord, stored: StoredSubmission) -> bool:
    """Whether marks given to `stored` may carry over to `record`."""
    user_ids = {stored.lms_user_id, record.sender.user_id} - {""}
    is_same_id = normalise_id(record.student_id) == normalise_id(stored.student_id) != ""
    return is_same_id and len(user_ids) <= 1


def assign_owners(
    records: Sequence[GradeRecord],
    history: Sequence[StoredSubmission],
    class_list: ClassList,
    roster: dict[str, str] | None,
    homework_name: str,
) -> None:
    """Set the recipients of each total, supersede earlier drafts, and flag doubtful files."""
    records = [record for record in records if record.is_counted]
    for record in records:
        _check_enrolment(record, roster)
        _find_recipients(record, class_list)
    _check_file_names(records, history, roster or {})
    _check_history(records, history, homework_name)

    attempts = [r for r in records if r.submission.is_attempt or r.manual.decision == "accept"]
    for drafts in _group_drafts(attempts, homework_name):
        _select_draft(drafts)
    attempts = [record for record in attempts if record.is_counted]
    _check_conflicting_ids(attempts)
    claims: dict[Hashable, list[GradeRecord]] = defaultdict(list)
    for record in attempts:
        for claim in [normalise_id(record.student_id), *record.recipients]:
            claims[claim].append(record)
    claims.pop("", None)
    for claimants in claims.values():
        _flag_competing(claimants, "one ID, perhaps from two people")
    _flag_extra_files(records)


def _check_enrolment(record: GradeRecord, roster: dict[str, str] | None) -> None:
    student_id = normalise_id(record.student_id)
    if not student_id:
        record.flag_for_review("no-id", "it has no ID", can_accept=False)
    elif roster is not None and student_id not in roster:
        has_id = record.submission.typed_id or record.stored.corrected_id
        message = f"{record.student_id} is not on the roster" if has_id else "it has no ID"
        record.flag_for_review(f"roster:{student_id}", message)


def _find_recipients(record: GradeRecord, class_list: ClassList) -> None:
    sender, service = record.sender, class_list.service
    has_id = record.submission.typed_id or record.stored.corrected_id
    owners = class_list.get_owners(normalise_id(record.student_id)) if has_id else []
    if sender.service != service or sender.is_anonymous or not sender.user_id:
        record.recipients = owners if len(owners) == 1 else []
        candidates = {user for user in sender.candidate_user_ids if user in class_list.by_user_id}
        if candidates and candidates.isdisjoint(owner.user_id for owner in owners):
            message = f"its name suggests {service} user {' or '.join(sorted(candidates))}"
            record.flag_for_review(f"sender:{record.student_id}", f"{message}, but its ID does not")
        return
    # A group's directory carries the group's number, which is not a participant's.
    members = class_list.get_group(sender.name) if service == MOODLE else []
    participant = class_list.get_participant(sender)
    record.recipients = members or ([participant] if participant else [])
    is_confirmed = members or participant in owners or _has_listed_name(sender, class_list)
    if participant and not is_confirmed:
        key = SENDER_NAME_KEY + sender.user_id
        problem = f"in {service}, number {sender.user_id} is {participant.name}, not {sender.name}"
        if service == MOODLE:  # the number may be a group's
            record.recipients = owners if len(owners) == 1 else []
    elif owners and set(owners).isdisjoint(record.recipients):
        key = f"another-id:{normalise_id(record.student_id)}"
        problem = f"in {service}, {record.student_id} is another student's ID"
        if not record.recipients:  # the name may only resemble a download's
            problem = f"its name suggests {service} user {sender.user_id}, who is not listed"
            record.recipients = owners if len(owners) == 1 else []
    else:
        return
    names = ", ".join(recipient.name for recipient in record.recipients) or "nobody"
    record.flag_for_review(key, f"{problem} (accept uploads the total for {names})")


def _check_conflicting_ids(records: Sequence[GradeRecord]) -> None:
    """Flag one sender's files that give different IDs, and corrections that exchange two IDs."""
    from_lms = [record for record in records if record.sender.user_id and record.is_counted]
    for files in group_by(from_lms, lambda record: record.sender.user_id).values():
        for record in files:
            for other in _list_competitors(record, files):
                if normalise_id(other.student_id) != normalise_id(record.student_id):
                    message = f"{other.file_name} seems to have the same sender, but another ID"
                    record.flag_for_review(f"sender-ids:{other.stored.id}", message)
    corrected = [r for r in records if normalise_id(r.data_id) != normalise_id(r.student_id)]
    by_typed_id = {normalise_id(record.data_id): record for record in corrected}
    for record in corrected:
        if owner := by_typed_id.get(normalise_id(record.student_id)):
            message = f"its corrected ID is the one typed in {owner.file_name}"
            record.flag_for_review(f"exchanged-id:{owner.stored.id}", message)


def _check_file_names(
    records: Sequence[GradeRecord], history: Sequence[StoredSubmission], roster: dict[str, str]
) -> None:
    """Flag a file that is named after an ID other than the one inside it."""
    named = [(stored.file_name, normalise_id(stored.student_id)) for stored in history]
    known_ids = {student_id for _, student_id in named} | roster.keys()
    shapes = {_get_id_shape(id_) for name, id_ in named if _is_named_by_id(name, id_)}
    for record in records:
        if record.sender.user_id or record.stored.corrected_id or not record.student_id:
            continue
        student_id = normalise_id(record.student_id)
        if other_id := _find_other_id(record.file_name, student_id, known_ids, shapes):
            message = f"its name has the ID {other_id}, but it gives {record.student_id}"
            record.flag_for_review(f"file-name:{other_id}:{student_id}", message)


def _get_id_shape(student_id: str) -> str:
    return re.sub(r"\d", "0", student_id)


def _is_named_by_id(file_name: str, student_id: str) -> bool:
    return file_names.remove_student_id(file_name, student_id) != file_name.casefold()


def _find_other_id(file_name: str, student_id: str, known_ids: set[str], shapes: set[str]) -> str:
    """Return a word of the name that is a known ID, or has the shape of the IDs in other names."""
    if _is_named_by_id(file_name, student_id):
        return ""
    for word in map(normalise_id, re.findall(r"[^\W_]+", file_name)):
        is_short_number = word.isdigit() and len(word) < 3
        is_year = re.fullmatch(r"20\d\d", word)
        has_shape = re.search(r"\d", word) and _get_id_shape(word) in shapes and not is_year
        if (word in known_ids or has_shape) and not is_short_number:
            return word
    return ""


def _check_history(
    records: Sequence[GradeRecord], history: Sequence[StoredSubmission], homework_name: str
) -> None:
    """Flag a new file whose ID an earlier file has put in doubt."""
    by_typed_id = group_by(history, lambda stored: normalise_id(stored.typed_id))
    for record in records:
        typed_id, user_id = normalise_id(record.submission.typed_id), record.sender.user_id
        if not typed_id or record.stored.corrected_id:
            continue
        words = file_names.find_identifying_words(record.file_name, homework_name)
        for earlier in by_typed_id[typed_id][:MAX_COMPETING_FILES]:
            if earlier.first_run >= record.stored.first_run:
                continue
            if user_id and earlier.lms_user_id:
                is_same_sender = user_id == earlier.lms_user_id
                is_copy = not is_same_sender and earlier.version == record.stored.version
            else:
                earlier_words = file_names.find_identifying_words(earlier.file_name, homework_name)
                is_same_sender, is_copy = words == earlier_words, False
            if is_copy and not earlier.corrected_id:
                message = f"it is identical to {earlier.file_name}, from another sender"
                record.flag_for_review(f"copy:{earlier.id}", message)
            elif is_same_sender and normalise_id(earlier.student_id) != typed_id:
                message = f"you corrected its ID to {earlier.student_id} in an earlier version"
                record.flag_for_review(f"corrected-id:{earlier.id}", message)


def _group_drafts(records: Sequence[GradeRecord], homework_name: str) -> list[list[GradeRecord]]:
    """Group the files that are certainly one student's: by sender, or by ID and file name."""
    from_lms = [record for record in records if record.sender.user_id]
    groups = list(
        group_by(from_lms, lambda r: (r.sender.user_id, normalise_id(r.student_id))).values()
    )
    others = [record for record in records if record.student_id and not record.sender.user_id]
    ids_by_words = defaultdict(set)
    words_by_file = {}
    for record in others:
        student_id = normalise_id(record.student_id)
        name = file_names.remove_student_id(record.file_name, student_id)
        words = words_by_file[record.file_name] = file_names.find_identifying_words(
            name, homework_name
        )
        if not _is_named_by_id(record.file_name, student_id):
            ids_by_words[words].add(student_id)

    def get_draft_key(record: GradeRecord) -> Hashable:
        student_id, words = normalise_id(record.student_id), words_by_file[record.file_name]
        stem = file_names.remove_digits(words)
        if _is_named_by_id(record.file_name, student_id):
            return student_id, stem
        # A browser numbers a whole class's `hw.ipynb` just as it numbers one student's drafts.
        if len(ids_by_words[words]) > 1:
            return student_id, record.stored.version
        # A digit numbers a draft in `hw 2` beside `hw`, but a student in `1` beside `2`.
        return student_id, stem if student_id in ids_by_words.get(stem, ()) else words

    return groups + list(group_by(others, get_draft_key).values())


def _select_draft(drafts: list[GradeRecord]) -> None:
    for draft in drafts:
        draft.competing_keys |= set(map(_get_competing_key, _list_competitors(draft, drafts)))
    selected = [
        d for d in drafts if d.competing_keys and all(map(d.manual.accepts, d.competing_keys))
    ]
    if not selected:
        latest = [d for d in drafts if all(_may_replace(d, other) for other in drafts)]
        latest.sort(key=lambda d: (d.manual.decision == "accept", d.sender.is_late, d.stored.id))
        selected = latest[-1:]
        if selected and _is_empty(selected[0]) and not all(map(_is_empty, drafts)):
            _flag_competing(drafts, "the latest of this student's files is blank or unreadable")
            return
    if len(selected) != 1:
        _flag_competing(drafts, "one ID in several files, and it is unclear which is the latest")
        return
    for draft in drafts:
        if draft is not selected[0]:
            draft.supersede(f"replaced by {selected[0].file_name}")


def _is_empty(record: GradeRecord) -> bool:
    scores = record.result.score.scores.values()
    is_blank = bool(scores) and all(score.is_blank for score in scores)
    return is_blank or not record.submission.is_readable


def _may_replace(record: GradeRecord, other: GradeRecord) -> bool:
    """Whether `record` has the content of `other`, or is later by all the evidence."""
    if record.stored.version == other.stored.version:
        return True
    rank, other_rank = (
        file_names.rank_draft(r.sender.original_name or r.file_name) for r in (record, other)
    )
    is_one_download = record.sender.user_id and _get_download(record) == _get_download(other)
    if record.sender.file_id and other.sender.file_id:
        # A download holds one submission, so files with unrelated names were sent together.
        stems = {
            file_names.remove_digits(file_names.find_identifying_words(r.sender.original_name, ""))
            for r in (record, other)
        }
        is_later = record.sender.file_id > other.sender.file_id and rank[0] >= other_rank[0]
        return is_later and (len(stems) == 1 or not is_one_download)
    if is_one_download:
        return False  # an LMS stamps its files with the time of the download
    # A sync or a copy changes time stamps, so the times first seen decide.
    first_seconds = (record.stored.first_modified_at or 0) - (other.stored.first_modified_at or 0)
    seconds = record.submission.file.modified_at - other.submission.file.modified_at
    return (
        first_seconds > TIME_TOLERANCE_SECONDS
        and seconds >= -TIME_TOLERANCE_SECONDS
        and record.stored.first_run >= other.stored.first_run
        and rank >= other_rank
        and rank[1] - other_rank[1] <= MAX_COPY_NUMBER_GAP
    )


def _get_download(record: GradeRecord) -> PurePosixPath:
    """Return the directory that holds the LMS download which the file is in."""
    return PurePosixPath(record.file_name.removesuffix(record.sender.original_name)).parent


def _list_competitors(record: GradeRecord, group: list[GradeRecord]) -> list[GradeRecord]:
    newest = sorted(group, key=lambda other: -other.stored.id)[:MAX_COMPETING_FILES]
    return [other for other in newest if other is not record]


def _get_competing_key(record: GradeRecord) -> str:
    # An `accept` from format 1 covers the files imported with it, whose first run is 0.
    prefix = COMPETING_FILE_KEY if record.stored.first_run else "imported-file:"
    return f"{prefix}{record.stored.id}"


def _flag_competing(group: list[GradeRecord], problem: str) -> None:
    for record in group:
        competitors = _list_competitors(record, group)
        names = ", ".join(other.file_name for other in competitors[:3])
        flagged_keys = {reason.key for reason in record.review_reasons}
        for other in competitors:
            if (key := _get_competing_key(other)) in flagged_keys:
                continue
            if record.manual.accepts(key) and other.manual.accepts(_get_competing_key(record)):
                message = f"accept only one of this and {other.file_name}"
                record.flag_for_review(key, message, can_accept=False)
            else:
                record.flag_for_review(key, f"{problem}: see also {names}")


def _flag_extra_files(records: Sequence[GradeRecord]) -> None:
    from_lms = [record for record in records if record.sender.user_id and record.is_counted]
    for files in group_by(from_lms, lambda record: record.sender.user_id).values():
        for record in files:
            if names := [other.file_name for other in files[:4] if other is not record]:
                record.flags.append(f"also sent {', '.join(names)}")
