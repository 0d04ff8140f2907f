"""Mutants of a Python file. Each has one operator, constant, width or statement changed."""

import ast
import copy
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

OTHER_OPERATORS: dict[type[ast.AST], list[type[ast.AST]]] = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.Is: [ast.IsNot],
    ast.IsNot: [ast.Is],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Add],
    ast.FloorDiv: [ast.Mult],
    ast.LShift: [ast.RShift],
    ast.RShift: [ast.LShift],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}

# The names are those of testees/python/wire.py.
OTHER_WIDTHS = {
    "U8": ["U16"],
    "U16": ["U8", "U32"],
    "U32": ["U16", "U64", "I32"],
    "I32": ["U16", "U32"],
    "U64": ["U32"],
    "F16": ["F32"],
    "F32": ["F16"],
    "VEC3": ["QUAT"],
    "QUAT": ["VEC3"],
    "BLOB": ["BLOB32"],
    "BLOB32": ["BLOB"],
    "BOOL": ["U8"],
    "STRING": ["NULLABLE_STRING"],
    "NULLABLE_STRING": ["STRING"],
}

DROPPABLE = (ast.Assign, ast.AugAssign, ast.Delete, ast.Expr, ast.If, ast.Raise, ast.Return)

# These do not run, or only word an error.
NOT_BEHAVIOUR = {"annotation", "returns", "decorator_list", "exc"}

LONGEST_QUOTE = 70


@dataclass(frozen=True)
class Mutant:
    kind: str
    name: str  # It says what was changed, and stays the same when other lines are edited.
    file: str
    source: str


@dataclass(frozen=True)
class Place:
    """A node, and how to reach it from its parent."""

    parent: ast.AST
    field: str
    index: int | None
    scope: str
    node: ast.AST

    def put(self, node: ast.AST) -> None:
        if self.index is None:
            setattr(self.parent, self.field, node)
        else:
            getattr(self.parent, self.field)[self.index] = node


def places_in(parent: ast.AST, scope: str = "") -> Iterator[Place]:
    if isinstance(parent, ast.FunctionDef | ast.ClassDef):
        scope = f"{scope}.{parent.name}".lstrip(".")
    elif not scope and isinstance(parent, ast.Assign | ast.AnnAssign):
        scope = ast.unparse(parent).split(" =")[0].split(":")[0]
    for field, value in ast.iter_fields(parent):
        if field in NOT_BEHAVIOUR:
            continue
        children = list(enumerate(value)) if isinstance(value, list) else [(None, value)]
        for index, child in children:
            if isinstance(child, ast.AST):
                yield Place(parent, field, index, scope, child)
                yield from places_in(child, scope)


def other_constants(value: object) -> list[bool | int | float]:
    if isinstance(value, bool):
        return [not value]
    return [value + 1, value - 1] if isinstance(value, int | float) else []


def other_widths(node: ast.AST, file: str) -> list[ast.AST]:
    is_read = isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Load)
    name = ast.unparse(node).removeprefix("wire.") if is_read else ""
    module = "" if file == "wire.py" else "wire."
    return [ast.parse(module + other, mode="eval").body for other in OTHER_WIDTHS.get(name, [])]


def is_droppable(place: Place) -> bool:
    is_docstring = isinstance(place.node, ast.Expr) and isinstance(place.node.value, ast.Constant)
    is_in_function = not isinstance(place.parent, ast.Module | ast.ClassDef)
    return isinstance(place.node, DROPPABLE) and is_in_function and not is_docstring


def replacements(place: Place, file: str) -> Iterator[tuple[str, ast.AST]]:
    """Each kind of change that can be made there, with the node that it puts there."""
    node = place.node
    for operator in OTHER_OPERATORS.get(type(node), []):
        yield "operators", operator()
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        yield "operators", node.operand
    if isinstance(node, ast.BoolOp):
        for operand in node.values:
            yield "operators", operand
    if isinstance(node, ast.Constant):
        for value in other_constants(node.value):
            yield "constants", ast.Constant(value)
    for width in other_widths(node, file):
        yield "widths", width
    if is_droppable(place):
        yield "dropped statements", ast.Pass()


def quote(node: ast.AST) -> str:
    return ast.unparse(node).splitlines()[0][:LONGEST_QUOTE].rstrip()


def mutants_of(path: Path) -> Iterator[Mutant]:
    tree = ast.parse(path.read_text())
    seen: Counter[str] = Counter()
    for place in list(places_in(tree)):
        is_statement = isinstance(place.node, ast.stmt)
        for kind, replacement in replacements(place, path.name):
            place.put(copy.copy(replacement))
            source = ast.unparse(tree)
            change = f"without {quote(place.node)}" if is_statement else quote(place.parent)
            place.put(place.node)
            name = f"{path.name} {place.scope}: {change}"
            seen[name] += 1
            suffix = f" ({seen[name]})" if seen[name] > 1 else ""
            yield Mutant(kind, name + suffix, path.name, source)
