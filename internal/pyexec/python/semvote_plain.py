"""Turns any result into plain data, without asking it to compare itself.

What is not a built-in value becomes (Ellipsis, type name, attributes).
"""

import sys
from collections import deque
from collections.abc import Iterable, Iterator, KeysView, MappingView
from itertools import islice
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})

# Each gives the built-in value inside a subclass, whatever that overrides.
UNWRAP: dict[type, Any] = {
    int: int.__int__,
    float: float.__float__,
    complex: lambda z: complex.conjugate(complex.conjugate(z)),
    str: str.__str__,
    bytes: lambda b: bytes(memoryview(b)),
    bytearray: lambda b: bytes(memoryview(b)),
}

# Standard types that keep their state out of sight, but print all of it.
PRINTABLE = {"datetime", "decimal", "fractions", "pathlib", "uuid", "array", "ipaddress"}

MAX_DEPTH = 200
MAX_DRAINED = 100_000


def drained(value: Any, bare: bool = False) -> Any:
    """Run an iterator to its end, since its items are what it means."""
    if isinstance(value, Iterator) or (bare and isinstance(value, MappingView | range | deque)):
        items = list(islice(value, MAX_DRAINED))  # type: ignore[arg-type]
        return items if bare else (..., "iterator", items)
    return value


def plain(value: Any) -> Any:
    limit = sys.getrecursionlimit()
    sys.setrecursionlimit(limit + 4 * MAX_DEPTH)
    try:
        return convert(value, {}, False)
    finally:
        sys.setrecursionlimit(limit)


def convert(value: Any, path: dict[int, int], hashable: bool) -> Any:
    """path maps the containers around value to their depth."""
    kind = type(value)
    if kind in ATOMS:
        return value
    for base, unwrap in UNWRAP.items():
        if issubclass(kind, base):
            return unwrap(value)
    if id(value) in path:
        return (..., "cycle", path[id(value)])
    if len(path) > MAX_DEPTH:
        return (..., "too deep", None)
    path[id(value)] = len(path)
    try:
        return convert_compound(value, path, hashable)
    finally:
        del path[id(value)]


def convert_compound(value: Any, path: dict[int, int], hashable: bool) -> Any:
    def each(items: Iterable[Any], hashable: bool) -> list[Any]:
        return [x if type(x) in ATOMS else convert(x, path, hashable) for x in items]

    kind = type(value)
    if issubclass(kind, tuple):
        return tuple(each(tuple.__iter__(value), hashable))
    if issubclass(kind, list):
        items = each(list.__iter__(value), hashable)
        return tuple(items) if hashable else items
    if issubclass(kind, dict):
        pairs = zip(each(dict.keys(value), True), each(dict.values(value), hashable), strict=True)
        return tuple(pairs) if hashable else dict(pairs)
    if issubclass(kind, set | frozenset) or (kind.__module__ == "builtins" and issubclass(kind, KeysView)):
        members = each(set(value), True)
        return frozenset(members) if hashable or issubclass(kind, frozenset) else set(members)
    number = as_number(value)
    if number is not None:
        return number
    return (..., kind.__name__, convert(attributes(value), path, hashable))


def as_number(value: Any) -> Any:
    """Return the built-in number that a library's number equals, if any."""
    library = str(type(value).__module__).partition(".")[0]
    if library == "numpy" and getattr(value, "shape", None) == ():
        item = value.item()
        return item if type(item) in ATOMS else None
    if library in ("decimal", "fractions") or (library == "sympy" and getattr(value, "is_Number", False)):
        for kind in (int, float):
            try:
                if kind(value) == value:
                    return kind(value)
            except (ArithmeticError, TypeError, ValueError):
                continue
    return None


def attributes(value: Any) -> dict[str, Any] | None:
    kind = type(value)
    library = str(kind.__module__).partition(".")[0]
    if isinstance(value, type | FunctionType | ModuleType):
        return None
    if library in PRINTABLE:
        return {"text": str(value)}
    if library == "numpy" and hasattr(value, "tolist"):
        return {"items": value.tolist()}
    if isinstance(value, range):
        return {"start": value.start, "stop": value.stop, "step": value.step}
    if isinstance(value, deque | MappingView):
        return {"items": list(value)}  # type: ignore[arg-type]
    if isinstance(value, BaseException):
        return {"args": value.args}
    if "enum" in sys.modules and isinstance(value, sys.modules["enum"].Enum):
        return {"name": value.name}
    found = dict(getattr(value, "__dict__", ()))
    for base in kind.__mro__:
        if "__slots__" in vars(base):
            for name, slot in vars(base).items():
                if isinstance(slot, MemberDescriptorType) and hasattr(value, name):
                    found[name] = getattr(value, name)
    return found or None
