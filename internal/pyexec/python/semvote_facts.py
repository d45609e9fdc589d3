"""What can be proved of a program from its text. In doubt, nothing is."""

import _ast as ast

from semvote_tree import Walk

# Modules whose functions depend on their arguments alone.
PURE = frozenset(
    "__future__ bisect cmath collections collections.abc copy fractions functools hashlib heapq itertools "
    "math numbers operator re statistics string typing".split()
)

# These keep state, but do not look into their callers.
INCURIOUS = PURE | {"datetime", "decimal", "random", "sys", "time"}

# Ways for a program to reach its own docstrings, local names or lines.
MIRRORS = frozenset(
    "attrgetter breakpoint dir eval exc_info exception exec format_map Formatter ForwardRef "
    "get_type_hints getattr globals help locals methodcaller modules setattr setprofile settrace singledispatch "
    "singledispatchmethod update_wrapper vars wraps".split()
)
MIRROR_PREFIXES = ("__", "_getframe", "_current", "ag_", "co_", "cr_", "f_", "gi_", "tb_")

# The exceptions among built-ins and those modules.
IMPURE = frozenset({"delattr", "id", "input", "open", "NormalDist", "kde_random", "random"})


def introspects(walk: Walk) -> bool:
    """Report whether the program might tell its text from one that compiles alike."""
    return (
        not walk.imports <= INCURIOUS
        or not walk.words.isdisjoint(MIRRORS)
        or any(word.startswith(MIRROR_PREFIXES) for word in walk.words)
        or "__name__" in walk.globals
        # "{0.__doc__}".format(f) reads attributes too.
        or any(type(text) is not ast.Constant or "._" in str(text.value) for text in walk.formats)
    )


def is_constant(node: ast.AST | None) -> bool:
    match node:
        case None | ast.Constant():
            return True
        case ast.UnaryOp(_, operand):
            return is_constant(operand)
        case ast.BinOp(left, _, right):
            return is_constant(left) and is_constant(right)
    return False


def holds_nothing(node: ast.stmt) -> bool:
    """Report whether a top-level statement makes nothing that a call could change."""
    match node:
        case ast.Import() | ast.ImportFrom() | ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.FunctionDef(decorator_list=[], args=args):
            return all(map(is_constant, [*args.defaults, *args.kw_defaults]))
        case ast.Assign(value=value):
            return is_constant(value)
    return False


def is_stateless(tree: ast.Module, walk: Walk) -> bool:
    """Report whether each call's result depends on its arguments alone.

    The program is one that does not introspect.
    """
    return (
        walk.imports <= PURE
        and not walk.stores_outside
        and walk.words.isdisjoint(IMPURE)
        and all(map(holds_nothing, tree.body))
    )
