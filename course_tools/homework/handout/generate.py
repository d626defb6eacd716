"""Generate the students' notebook from a master."""

import ast
import re
import textwrap

from nbformat import NotebookNode, v4

from course_tools.homework.handout import format as handout_format
from course_tools.homework.master import Master, get_role
from lectures_lib.homework.analysis import Statement, find_bound_names, split_cell

SOLUTION_PATTERN = re.compile(
    r"^( *)### BEGIN SOLUTION *\n(.*?)^ *### END SOLUTION *$", re.MULTILINE | re.DOTALL
)
LEAK_PATTERN = re.compile(
    r"(?i:\b(begin|end)[ _-]*solution\b|\*\*(rubric|solution)\b)|#+ *SOLUTION"
)
MYST_SYNTAX_PATTERN = re.compile(r"^ *(```+|:::+)\{[\w:-]+\}|\{[a-z:]+\}`", re.MULTILINE)
INSTRUCTIONS = """\
Type your student ID between the quotes below, then run that cell and the one after it. Your data \
depend on your ID, so your numbers will differ from your classmates'.

Replace each `...` with your code, and keep the names that the questions ask for. You may add \
cells. Before you hand in this `.ipynb` file, restart the kernel, run all the cells and save."""


def generate_handout(
    master: Master, *, solved: bool = False, library_check: str = ""
) -> NotebookNode:
    """Return the handout, with the solutions left in if `solved`.

    `library_check` is code that runs before `lectures_lib` is imported.
    """
    cells = []
    for index, cell in enumerate(master.cells):
        match get_role(cell):
            case "setup":
                cells += _create_opening_cells(master, library_check)
            case "check":
                names = master.names_by_check_cell[index]
                lines = [handout_format.format_self_check(n, master.points[n]) for n in names]
                cells.append(v4.new_code_cell("\n".join(lines)))
            case "written":
                name = cell.metadata.written
                heading = handout_format.format_answer_heading(name, master.points[name])
                solution = cell.source.split("**Rubric")[0].strip()
                answer = solution if solved else handout_format.ANSWER_PLACEHOLDER
                text = f"{heading}\n\n{handout_format.ANSWER_HELP}\n\n{answer}"
                cells.append(v4.new_markdown_cell(text, metadata={"answer": name}))
            case "public":
                is_code = cell.cell_type == "code"
                text = _remove_solutions(master, cell) if is_code else cell.source
                if match := LEAK_PATTERN.search(text):
                    raise master.create_error(f"{match[0]!r} would reach the students", cell)
                if not is_code and (match := MYST_SYNTAX_PATTERN.search(text)):
                    raise master.create_error(
                        f"Jupyter cannot show {match[0]!r}; use plain Markdown", cell
                    )
                create_cell = v4.new_code_cell if is_code else v4.new_markdown_cell
                cells.append(create_cell(cell.source if solved else text))
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"},
        "homework": handout_format.create_metadata(master),
    }
    return v4.new_notebook(cells=cells, metadata=metadata)


def _remove_solutions(master: Master, cell: NotebookNode) -> str:
    def create_stub(block: re.Match[str]) -> str:
        indent, body = block.groups()
        if "BEGIN SOLUTION" in body:
            raise master.create_error("### END SOLUTION is missing", cell)
        names = set() if indent else find_bound_names(ast.parse(textwrap.dedent(body)))
        lines = [f"{name} = ..." for name in master.questions if name in names]
        return "\n".join(lines) or f"{indent}...  # your code here"

    return SOLUTION_PATTERN.sub(create_stub, cell.source)


def _list_given_statements(master: Master) -> list[Statement]:
    """Return the statements that are the same with and without the solutions."""
    return [
        statement
        for cell in master.cells
        if cell.cell_type == "code" and get_role(cell) == "public"
        for statement in split_cell(_remove_solutions(master, cell))
        if statement in split_cell(cell.source)
    ]


def _create_opening_cells(master: Master, library_check: str) -> list[NotebookNode]:
    instructions = INSTRUCTIONS
    if master.data_files:
        names = ", ".join(f"`{name}`" for name in master.data_files)
        instructions += f"\n\nKeep {names} in the same folder as this notebook."
    setup = handout_format.format_setup_cell(master, _list_given_statements(master))
    setup = f"{library_check}\n\n{setup}".strip()
    return [
        v4.new_markdown_cell(instructions),
        v4.new_code_cell(handout_format.ID_CELL),
        v4.new_code_cell(setup, metadata={"jupyter": {"source_hidden": True}}),
    ]
