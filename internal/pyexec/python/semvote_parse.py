"""Compiles source texts and says which of them must behave alike."""

import _ast as ast
import sys
from marshal import dumps
from time import process_time_ns as clock
from types import CodeType
from typing import Any

from semvote_calls import describe
from semvote_facts import introspects, is_stateless
from semvote_tree import Walk
from semvote_wire import ERROR, FAULT, LOADED, VALUE, send

FILENAME = "<candidate>"


def is_main_guard(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), _, []):
            return True
    return False


def constant(value: Any, named: bool) -> Any:
    """Return a constant in a form that marshal version 2 can write."""
    if type(value) is CodeType:
        return behaviour(value, named)
    if type(value) is slice:  # from Python 3.14
        return [value.start, value.stop, value.step]
    if type(value) is tuple:
        return tuple(constant(item, named) for item in value)
    return value


def behaviour(code: CodeType, named: bool) -> tuple[Any, ...]:
    """Return all of code that bears on what it does: no lines, and no local names unless named."""
    local = code.co_varnames, code.co_cellvars, code.co_freevars
    return (
        code.co_code,
        [constant(c, named) for c in code.co_consts],
        code.co_names,
        code.co_name,
        code.co_flags,
        code.co_argcount,
        code.co_posonlyargcount,
        code.co_varnames[: code.co_argcount + code.co_kwonlyargcount],
        local if named else [len(names) for names in local],
        [code.co_varnames.index(name) for name in code.co_cellvars if name in code.co_varnames],
        getattr(code, "co_exceptiontable", b""),
    )


def is_installed(name: str) -> bool:
    return name in sys.modules or any(finder.find_spec(name, None) for finder in sys.meta_path)


def analyse(text: str) -> tuple[Any, ...]:
    tree: Any = compile(text, FILENAME, "exec", ast.PyCF_ONLY_AST, dont_inherit=True)
    guards = [node for node in tree.body if is_main_guard(node)]
    tree.body = [node for node in tree.body if node not in guards]
    walk = Walk(tree)
    shape = walk.tokens + [Walk(node).tokens for node in guards]

    if introspects(walk):
        code = compile(text, FILENAME, "exec", dont_inherit=True)
        key: Any = text
        stateless = False
    else:
        if guards or walk.has_future:
            compile(text, FILENAME, "exec", dont_inherit=True)  # for errors in what was cut
        code = compile(tree, FILENAME, "exec", dont_inherit=True)
        # An exception's message can quote a local name.
        key = behaviour(code, named=walk.binds_exception)
        stateless = is_stateless(tree, walk)

    imports = sorted(walk.imports)
    missing = sorted(top for top in {name.partition(".")[0] for name in imports} if not is_installed(top))
    return dumps(code), dumps(key, 2), dumps(shape, 2), stateless, imports, missing, sorted(walk.globals)


def compiles(text: bytes) -> bool:
    """Tell a fault in the text from one in our analysis of it."""
    try:
        compile(text.decode("utf-8", "surrogatepass"), FILENAME, "exec", dont_inherit=True)
    except Exception:
        return False
    return True


def run(texts: list[bytes]) -> None:
    sys.setrecursionlimit(30_000)  # a tree may be deeper than any call chain
    send(LOADED)
    for text in texts:
        start = clock()
        try:
            facts = analyse(text.decode("utf-8", "surrogatepass"))
        except (SyntaxError, RecursionError, MemoryError) as error:
            send(ERROR, describe(error), clock() - start)
        except Exception as error:
            if compiles(text) and "too deeply nested" not in str(error):  # for marshal
                send(FAULT, repr(error).encode())
            else:
                send(ERROR, describe(error), clock() - start)
        else:
            send(VALUE, dumps(facts, 2), clock() - start)
