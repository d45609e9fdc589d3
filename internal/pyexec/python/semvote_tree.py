"""One pass over a syntax tree: its normal form, and what it mentions."""

import _ast as ast
from typing import Any

# Annotations are no part of the normal form, and the others say nothing.
ANNOTATIONS = ("annotation", "returns")
IGNORED = (*ANNOTATIONS, "ctx", "kind", "type_comment", "type_ignores", "simple")

FIELDS: dict[type, tuple[str, ...]] = {}


class Walk:
    """Flattens a tree to tokens, numbering local names, and cuts its docstrings."""

    def __init__(self, tree: ast.AST) -> None:
        self.tokens: list[Any] = []
        self.words: set[str] = set()  # names and attributes that it uses
        self.imports: set[str] = set()
        self.globals: set[str] = set()  # names bound at the top level
        self.formats: list[ast.AST] = []  # what .format is called on
        self.binds_exception = self.has_future = self.stores_outside = False

        self.depth = 0
        self.bound = self.globals  # names bound in the present scope
        self.outer: set[str] = set()  # and those that it declares global or nonlocal
        self.uses: list[int] = []  # where tokens has names that await a number
        self.visit(tree)

    def name(self, name: str, binds: bool) -> None:
        self.uses.append(len(self.tokens))
        self.tokens.append(name)
        if binds:
            self.bound.add(name)

    def visit(self, node: Any) -> None:
        kind = type(node)
        tokens = self.tokens
        if kind is ast.Name:
            self.words.add(node.id)
            self.name(node.id, type(node.ctx) is not ast.Load)
        elif kind is ast.Constant:
            tokens.append((node.value,))
        elif special := SPECIAL.get(kind):
            special(self, node)
        else:
            self.fields(node)

    def fields(self, node: Any) -> None:
        kind = type(node)
        names = FIELDS.get(kind)
        if names is None:
            names = FIELDS[kind] = tuple(f for f in kind._fields if f not in IGNORED)
        append, visit = self.tokens.append, self.visit
        append(kind.__name__.encode())
        for field in names:
            value = getattr(node, field)
            if type(value) is list:
                append(len(value))
                for item in value:
                    visit(item) if isinstance(item, ast.AST) else append(item)
            elif isinstance(value, ast.AST):
                visit(value)
            else:
                append(value)

    def annotation(self, node: ast.AST | None) -> None:
        """An annotation runs, so what it mentions counts; but it leaves no tokens."""
        if node is not None:
            tokens, uses = len(self.tokens), len(self.uses)
            self.visit(node)
            del self.tokens[tokens:], self.uses[uses:]

    def block(self, node: Any) -> None:
        match node.body:
            case [ast.Expr(ast.Constant(str())) as doc, *rest]:
                node.body = rest or [ast.Pass(lineno=doc.lineno, col_offset=0)]
        if type(node) is ast.ClassDef:
            self.bound.add(node.name)
        self.fields(node)

    def function(self, node: Any) -> None:
        named = type(node) is not ast.Lambda
        if named:
            self.name(node.name, True)
            self.annotation(node.returns)
            name, node.name = node.name, ""
        saved = self.bound, self.outer, self.uses
        self.bound, self.outer, self.uses = set(), set(), []
        self.depth += 1
        if named:
            self.block(node)
            node.name = name
        else:
            self.fields(node)
        local, uses = self.bound - self.outer, self.uses
        self.bound, self.outer, self.uses = saved
        numbers: dict[str, int] = {}
        for at in uses:
            name = self.tokens[at]
            if name in local:
                self.tokens[at] = [self.depth, numbers.setdefault(name, len(numbers))]
            else:
                self.uses.append(at)
        self.depth -= 1

    def argument(self, node: ast.arg) -> None:
        self.name(node.arg, True)
        self.annotation(node.annotation)

    def annotated(self, node: ast.AnnAssign) -> None:
        self.annotation(node.annotation)
        self.fields(ast.Assign([node.target], node.value) if node.value else node)

    def attribute(self, node: ast.Attribute) -> None:
        if node.attr != "__name__" or type(node.ctx) is not ast.Load:
            self.words.add(node.attr)
        if node.attr == "format":
            self.formats.append(node.value)
        self.stores_outside |= type(node.ctx) is not ast.Load
        self.fields(node)

    def declaration(self, node: ast.Global | ast.Nonlocal) -> None:
        self.stores_outside |= type(node) is ast.Global
        self.outer.update(node.names)
        self.tokens.append(type(node).__name__.encode())
        for name in node.names:
            self.name(name, False)

    def handler(self, node: ast.ExceptHandler) -> None:
        name, node.name = node.name, None
        if name:
            self.binds_exception = True
            self.name(name, True)
        self.fields(node)
        node.name = name

    def pattern(self, node: ast.MatchClass) -> None:
        self.words.update(node.kwd_attrs)
        self.fields(node)

    def importing(self, node: ast.Import | ast.ImportFrom) -> None:
        if isinstance(node, ast.Import):
            self.imports.update(alias.name for alias in node.names)
        else:
            self.imports.add(node.module or "__main__")
            self.words.update(alias.name for alias in node.names)
            self.has_future |= node.module == "__future__"
        self.bound.update(alias.asname or alias.name for alias in node.names if not self.depth)
        self.fields(node)


SPECIAL: dict[type, Any] = {
    ast.Module: Walk.block,
    ast.ClassDef: Walk.block,
    ast.FunctionDef: Walk.function,
    ast.AsyncFunctionDef: Walk.function,
    ast.Lambda: Walk.function,
    ast.arg: Walk.argument,
    ast.AnnAssign: Walk.annotated,
    ast.Attribute: Walk.attribute,
    ast.Global: Walk.declaration,
    ast.Nonlocal: Walk.declaration,
    ast.ExceptHandler: Walk.handler,
    ast.MatchClass: Walk.pattern,
    ast.Import: Walk.importing,
    ast.ImportFrom: Walk.importing,
}
