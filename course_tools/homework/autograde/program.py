"""Turn a notebook's cells into the steps that the sandbox runs, and index their results."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from course_tools.homework.handout.format import (
    SELF_CHECK_PATTERN,
    SETUP_STATEMENT_PATTERN,
    create_checks,
    hash_data_files,
)
from course_tools.homework.handout.generate import generate_handout
from course_tools.homework.master import Master
from course_tools.homework.sandbox.protocol import Execute, Probe, Step
from course_tools.homework.submissions.notebook import Cell
from lectures_lib.homework.analysis import Statement, find_dependencies, split_cell


@dataclass(frozen=True)
class Line:
    """A statement in a notebook. It has no cell if it was restored from the handout."""

    statement: Statement
    cell: Cell | None = None
    is_last_in_cell: bool = False

    @property
    def self_check(self) -> tuple[str, str] | None:
        """The question's name and the expression checked, if this is a self-check."""
        match = SELF_CHECK_PATTERN.fullmatch(self.statement.code)
        return (match[1], match[2]) if match else None


@dataclass(frozen=True)
class Checkpoint:
    """A position at which a question is probed. The ranges are indices of steps."""

    line_index: int
    visible: range
    marked: range  # a value's one probe, or a function's hidden inputs


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    step_by_line: dict[int, int] = field(default_factory=dict)
    # For each question: its self-checks in order, then the end of the notebook.
    checkpoints: dict[str, list[Checkpoint]] = field(default_factory=dict)


class Template:
    """What every student is handed: the given statements, the stubs, the checks and the data."""

    def __init__(self, master: Master) -> None:
        blank, solved = (
            [
                statement
                for cell in generate_handout(master, solved=is_solved).cells
                if cell.cell_type == "code"
                for statement in split_cell(cell.source)
            ]
            for is_solved in (False, True)
        )
        self.checks, self.data_hashes = create_checks(master), hash_data_files(master)
        self.stubs = set(blank) - set(solved)
        self.given = [s for s in blank if s not in self.stubs and s.binds]
        self.solution_dependencies = {
            name: {solved[index] for index in find_dependencies(name, solved)}
            for name in master.questions
        }

    def build_program(self, cells: Sequence[Cell]) -> list[Line]:
        """Return the student's statements, after any given ones that they deleted or changed."""
        lines: list[Line] = []
        answered_names: set[str] = set()
        for cell in cells:
            statements = split_cell(cell.text)
            for index, statement in enumerate(statements, 1):
                if statement not in self.stubs:
                    answered_names |= statement.binds
                elif statement.binds & answered_names:
                    continue  # a spare copy of a blank cell must not undo the answer above it
                lines.append(Line(statement, cell, index == len(statements)))
        present = {line.statement for line in lines}
        restored = [Line(statement) for statement in self.given if statement not in present]
        return [
            line
            for line in restored + lines
            if not SETUP_STATEMENT_PATTERN.match(line.statement.code)
        ]


def plan_steps(
    program: Sequence[Line],
    master: Master,
    early_functions: Collection[str] = (),
    skipped_lines: Collection[int] = (),
) -> Plan:
    """Probe each question at its self-checks and at the end.

    A function gets its hidden inputs only at the end, since a call may have side effects that the
    student's kernel never had. Those in `early_functions` get them at their self-checks instead.
    """
    plan = Plan(checkpoints={name: [] for name in master.questions})
    self_checks = _locate_self_checks(program, master)

    def add_probes(expression: str, cases: Sequence[str | None], group: str) -> range:
        start = len(plan.steps)
        plan.steps += [Probe(expression, arguments, group) for arguments in cases]
        return range(start, len(plan.steps))

    def add_checkpoint(name: str, expression: str, line_index: int, is_marked: bool) -> None:
        group = f"{name}:{line_index}"
        if name in master.hidden:
            visible = add_probes(expression, master.visible[name].arguments, group)
            marked = add_probes(expression, master.hidden[name].arguments * is_marked, group)
        else:
            visible = marked = add_probes(expression, [None], group)
        plan.checkpoints[name].append(Checkpoint(line_index, visible, marked))

    for index, line in enumerate(program):
        for name, expression in self_checks.get(index, []):
            add_checkpoint(name, expression, index, name in early_functions)
        if not line.self_check and index not in skipped_lines:
            plan.step_by_line[index] = len(plan.steps)
            plan.steps.append(_create_execute_step(line))
    if not early_functions:
        for name in sorted(master.questions, key=lambda name: name in master.hidden):
            add_checkpoint(name, name, len(program), True)
    return plan


def _locate_self_checks(
    program: Sequence[Line], master: Master
) -> dict[int, list[tuple[str, str]]]:
    """By line index, the checks that run before that line: each question's first and last."""
    located: dict[int, list[tuple[str, str]]] = {}
    checks = [(index, check) for index, line in enumerate(program) if (check := line.self_check)]
    for name in master.questions:
        own = [(index, check) for index, check in checks if check[0] == name]
        indices = own[:1] + own[-1:] or [(i, (name, name)) for i in _locate_answers(program, name)]
        for index, check in dict(indices).items():
            located.setdefault(index, []).append(check)
    return located


def _locate_answers(program: Sequence[Line], name: str) -> list[int]:
    """Return where a deleted self-check would stand: after the code that defines `name`."""
    indices, is_bound = [], False
    for index, line in enumerate(program):
        is_bound |= name in line.statement.binds
        is_definition = line.statement.is_definition and name in line.statement.binds
        if is_bound and (line.is_last_in_cell or is_definition):
            indices.append(index + 1)
            is_bound = False
    return indices[:1] + indices[-2:]


def _create_execute_step(line: Line) -> Execute:
    statement, cell = line.statement, line.cell
    if cell and line.is_last_in_cell and not cell.text.rstrip().endswith(";"):
        return Execute(statement.code, statement.binds, cell.execution_count or 0)
    return Execute(statement.code, statement.binds)
