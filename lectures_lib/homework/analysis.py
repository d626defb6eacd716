"""Static analysis of notebook code: its statements, their names and their dependencies."""

import ast
import contextlib
import functools
import re
import warnings
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
PARSE_ERRORS = (SyntaxError, ValueError, RuntimeError, MemoryError)
# Magics that bind no name, except in the code that is their argument.
TRANSPARENT_MAGICS = {"time", "timeit", "prun", "capture", "matplotlib", "config", "pip", "conda"}
DYNAMIC_NAME_PATTERN = re.compile(r"_{1,3}|_\d+|Out|globals|locals|vars|eval|exec")


@dataclass(frozen=True)
class Statement:
    """A top-level statement. `code` is normalised, so comments and layout do not affect it."""

    code: str
    binds: frozenset[str] = frozenset()
    reads: frozenset[str] = frozenset()
    # Attribute names and imported names, where the use of a library function shows.
    library_names: frozenset[str] = frozenset()
    is_definition: bool = False
    is_import: bool = False
    # It may read or bind any name: `from m import *`, `%run`, `exec`, or code that does not parse.
    is_opaque: bool = False

    @property
    def first_line(self) -> str:
        return self.code.partition("\n")[0][:200]


def find_bound_names(node: ast.AST) -> set[str]:
    """Return the global names that a statement assigns, or whose items it assigns."""
    match node:
        case ast.Name(id=name, ctx=ast.Store() | ast.Del()):
            return {name}
        case ast.Subscript(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            while isinstance(node, ast.Subscript | ast.Attribute):
                node = node.value
            return {node.id} if isinstance(node, ast.Name) else set()
        case ast.alias():
            return {node.asname or node.name.split(".")[0]}
        case ast.comprehension():
            return set()
    if isinstance(node, DEFINITIONS):
        declarations = (part for part in ast.walk(node) if isinstance(part, ast.Global))
        return {node.name}.union(*(declaration.names for declaration in declarations))
    return {name for child in ast.iter_child_nodes(node) for name in find_bound_names(child)}


@functools.lru_cache(maxsize=256)  # most cells are the same in every notebook
def split_cell(source: str) -> tuple[Statement, ...]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return tuple(_analyse_statement(node) for node in _parse_cell(source))
    except PARSE_ERRORS:
        # The shell gets the cell as typed: it may be an automagic, such as `pip install x`.
        names = frozenset(re.findall(r"[^\W\d]\w*", source))
        bound = re.findall(
            r"^\s*(?:def|class|import)\s+(\w+)|\bas\s+(\w+)|^(\w[\w, ]*)=", source, re.M
        )
        binds = frozenset(re.findall(r"\w+", " ".join(map(" ".join, bound))))
        return (Statement(source, binds, names, is_opaque="import *" in source),)


def _parse_cell(source: str) -> list[ast.stmt]:
    try:
        return ast.parse(source).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager  # not loaded in Pyodide

        return ast.parse(TransformerManager().transform_cell(source)).body


def _analyse_statement(node: ast.stmt) -> Statement:
    reads, local_names, library_names, is_opaque = set(), set(), set(), False
    embedded: list[Statement] = []
    for part in ast.walk(node):
        match part:
            case ast.Name(id=name, ctx=ast.Load()) | ast.AugAssign(target=ast.Name(id=name)):
                reads.add(name)
            case ast.Name(id=name) | ast.arg(arg=name) if isinstance(node, DEFINITIONS):
                local_names.add(name)
            case ast.Attribute(attr=name):
                library_names.add(name)
            case ast.Call(func=ast.Name(id="getattr"), args=[_, ast.Constant(str(name)), *_]):
                library_names.add(name)
            case ast.Call(
                func=ast.Attribute(attr="run_line_magic" | "run_cell_magic"),
                args=[ast.Constant(str(magic)), *arguments],
            ):
                is_opaque |= magic not in TRANSPARENT_MAGICS
                embedded += _analyse_magic_arguments(arguments)
            case ast.alias(name="*"):
                is_opaque = True
            # `from m import a, b` must not attribute a to code that uses only b.
            case ast.alias(name=name) if part.asname or isinstance(node, DEFINITIONS):
                library_names.add(name)
    binds = find_bound_names(node)
    reads -= local_names - binds
    is_opaque |= any(map(DYNAMIC_NAME_PATTERN.fullmatch, reads))
    return Statement(
        ast.unparse(node),
        frozenset(binds.union(*(statement.binds for statement in embedded))),
        frozenset(reads.union(*(statement.reads for statement in embedded))),
        frozenset(library_names.union(*(statement.library_names for statement in embedded))),
        isinstance(node, DEFINITIONS),
        isinstance(node, ast.Import | ast.ImportFrom),
        is_opaque or any(statement.is_opaque for statement in embedded),
    )


def _analyse_magic_arguments(arguments: list[ast.expr]) -> Iterator[Statement]:
    for argument in arguments:
        with contextlib.suppress(ValueError):
            for statement in split_cell(str(ast.literal_eval(argument))):
                # Options can precede the code, so any word in it may be a library function.
                words = re.findall(r"\.(\w+)", statement.code)
                yield replace(statement, library_names=statement.library_names.union(words))


def find_dependencies(name: str, program: Sequence[Statement]) -> list[int]:
    """Return the indices of the statements that bind `name`, or a name that those read."""
    return _find_closure({name}, program, [statement.binds for statement in program])


def find_possible_dependencies(name: str, program: Sequence[Statement]) -> list[int]:
    """Return the indices of all statements that might affect `name`, by mutation too."""
    variables = {n for s in program if not (s.is_definition or s.is_import) for n in s.binds}
    definitions = [statement for statement in program if statement.is_definition]
    bound_by_definitions = [definition.binds for definition in definitions]
    effects = []
    for statement in program:
        effect = set(statement.binds)
        if not statement.is_definition:
            effect |= statement.reads & variables
            for index in _find_closure(statement.reads, definitions, bound_by_definitions):
                called = definitions[index]
                effect |= called.reads & variables | (
                    called.binds if len(called.binds) > 1 else set()
                )
        effects.append(frozenset(effect | ({name} if statement.is_opaque else set())))
    indices = _find_closure({name}, program, effects)
    reads_any_name = any(program[i].is_opaque and program[i].binds - {"*"} for i in indices)
    return list(range(len(program))) if reads_any_name else indices


def _find_closure(
    names: Iterable[str], program: Sequence[Statement], effects: Sequence[frozenset[str]]
) -> list[int]:
    indices_by_name = defaultdict(list)
    for index, effect in enumerate(effects):
        for name in effect:
            indices_by_name[name].append(index)
    found: set[int] = set()
    pending = list(names)
    while pending:
        for index in set(indices_by_name.pop(pending.pop(), ())) - found:
            found.add(index)
            pending += program[index].reads
    return sorted(found)


def find_banned_names(
    name: str, program: Sequence[Statement], given: Collection[Statement], banned: Iterable[str]
) -> list[str]:
    """Return the `banned` names that `name` takes from a library, except in `given` statements."""
    statements = [s for i in find_dependencies(name, program) if (s := program[i]) not in given]
    own_names = {bound for s in statements if not s.is_import for bound in s.binds}
    used_names = {used for s in statements for used in s.library_names | (s.reads - own_names)}
    return [banned_name for banned_name in banned if banned_name.split(".")[-1] in used_names]
