"""Plays a task's test script against a record of what a candidate returned.

The candidate is never in this process, so it cannot read the script. A stub
stands in for its function and answers from the record. Where the record runs
out, the script goes on with unknown results and with its failures ignored,
only to learn which calls are likely to come next.
"""

import ast
import builtins
import marshal
import pickle
import reprlib
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType
from typing import Any, NoReturn

MAX_GUESSED_STEPS = 100_000  # a loop may be waiting for a result

# MBPP's assertions use modules that only a solution would import.
TAKEN_FOR_GRANTED = ("cmath", "collections", "heapq", "itertools", "math", "re", "sys")

# A call's pickled (arguments, keywords), then either its marshalled
# (result, arguments afterwards), or the type and message of its exception.
Outcome = tuple[bytes, bytes, str, str]


class Stop(BaseException):
    """Ends the script, whatever it catches by name."""


class Unknown:
    """The result of a call that the candidate has yet to make."""

    def __eq__(self, other: object) -> bool:
        raise TypeError("unknown")

    def __bool__(self) -> bool:
        raise TypeError("unknown")

    def __reduce__(self) -> NoReturn:
        raise Stop  # the next call depends on this one


class Opaque:
    """An object of a class that only the candidate has. It equals nothing."""


class Player:
    """Is called as the function under test, and entered around each statement."""

    def __init__(self, record: list[Outcome], helpers: dict[str, Any]) -> None:
        self.record, self.helpers = record, helpers
        self.used = 0  # outcomes given to the script
        self.wanted: list[bytes] = []  # calls after those
        self.guessed_steps = 0
        self.running: list[int] = []  # statements, the innermost last
        self.at = -1  # the statement that failed, or made the first wanted call
        self.failure: BaseException | None = None
        self.replayed: BaseException | None = None  # the candidate's last exception
        self.fault = ""

    def statement(self, number: int) -> "Player":
        self.guessed_steps += bool(self.wanted)
        if self.guessed_steps > MAX_GUESSED_STEPS:
            raise Stop
        self.running.append(number)
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        number = self.running.pop()
        if not self.wanted and error is not None and error is not self.failure:
            self.at, self.failure = number, error
        return bool(self.wanted) and isinstance(error, Exception)

    def call(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Any:
        try:
            call = pickle.dumps((args, keywords), 4)
        except Exception as error:
            reason = f"an argument cannot be sent to a candidate ({error})"
            if not self.used:  # or it may be something that the candidate made
                self.fault = reason
            raise Stop(reason) from None
        if self.wanted or self.used == len(self.record) or self.record[self.used][0] != call:
            if not self.wanted:
                self.at = self.running[-1] if self.running else -1
            self.wanted.append(call)
            return Unknown()
        _, returned, kind, message = self.record[self.used]
        self.used += 1
        if kind:
            self.replayed = self.exception(kind, message)
            raise self.replayed
        result, changed = self.revive(marshal.loads(returned))
        for arg, after in zip(args, changed, strict=True):
            overwrite(arg, after)
        return result

    def exception(self, name: str, message: str) -> BaseException:
        kind: Any = self.helpers.get(name) or getattr(builtins, name, None)
        if not (isinstance(kind, type) and issubclass(kind, BaseException)):
            kind = type("Exception", (Exception,), {})
        error: BaseException = kind.__new__(kind)  # its __init__ may want more
        error.args = (message,)
        return error

    def revive(self, value: Any) -> Any:
        """Rebuild the objects in plain data, from trusted classes alone."""
        match value:
            case tuple((mark, str(name), state)) if mark is ...:
                return self.rebuild(name, self.revive(state))
            case list() | tuple() | set() | frozenset():
                return type(value)(map(self.revive, value))
            case dict():
                return {self.revive(k): self.revive(v) for k, v in value.items()}
        return value

    def rebuild(self, name: str, state: Any) -> Any:
        kind: Any = self.helpers.get(name)
        if not (isinstance(kind, type) and kind.__module__ == "candidate"):
            kind = Opaque
        match name, state:
            case "iterator", list():
                return iter(state)
            case "range", {"start": start, "stop": stop, "step": step}:
                return range(start, stop, step)
            case "dict_values", {"items": items}:
                return dict(enumerate(items)).values()
            case "deque", {"items": items}:
                return import_module("collections").deque(items)
            case "ndarray", {"items": items}:
                return import_module("numpy").array(items)
            case (("Decimal" | "Fraction"), {"text": text}):
                return getattr(import_module("decimal" if name == "Decimal" else "fractions"), name)(text)
            case (("date" | "time" | "datetime"), {"text": text}):
                return getattr(import_module("datetime"), name).fromisoformat(text)
            case _, {"name": member} if hasattr(kind, "__members__"):
                return kind[member]
        instance = object.__new__(kind)
        for attribute, item in state.items() if isinstance(state, dict) else ():
            object.__setattr__(instance, attribute, item)
        return instance


def overwrite(arg: Any, after: Any) -> None:
    """Change an argument as the candidate changed its copy."""
    if isinstance(arg, list | bytearray) and arg != after:
        arg[:] = after
    elif isinstance(arg, dict | set) and arg != after:
        arg.clear()
        arg.update(after)
    elif type(arg).__module__ == "candidate" and type(after) is type(arg) and hasattr(arg, "__dict__"):
        vars(arg).update(vars(after))


class Guard(ast.NodeTransformer):
    """Puts each simple statement inside `with __player__.statement(number)`."""

    def __init__(self) -> None:
        self.statements: list[ast.stmt] = []

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.expr) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)):
            return node
        if not isinstance(node, ast.Assert | ast.Assign | ast.AugAssign | ast.Expr):
            return self.generic_visit(node)
        guarded: Any = ast.parse(f"with __player__.statement({len(self.statements)}): pass").body[0]
        guarded.body = [node]
        self.statements.append(node)
        return guarded


def play(helpers: str, script: str, entry: str, record: list[Outcome]) -> tuple[Any, ...]:
    """Return what is wrong with the script itself, then the fields of script.go's `playing`."""
    # Candidates load under this name, so a pickle finds their own copy of a class.
    module = sys.modules["candidate"] = ModuleType("candidate")
    player, guard = Player(record, vars(module)), Guard()
    error = None
    try:
        vars(module).update({name: import_module(name) for name in TAKEN_FOR_GRANTED if f"{name}." in script})
        exec(helpers, vars(module))
        vars(module)[entry] = lambda *args, **keywords: player.call(args, keywords)
        code = compile(guard.visit(ast.parse(script)), "<tests>", "exec", dont_inherit=True, optimize=0)
        exec(code, {**vars(module), "__name__": "__main__", "__player__": player})
    except BaseException as raised:
        error = raised

    ending = "" if player.wanted or error is None else describe(error)
    raised_by_candidate = error is player.replayed
    if not player.wanted and not player.used:
        player.fault = player.fault or ending or f"they never call {entry}"
    elif ending and not raised_by_candidate and lacks_something(script, error):
        player.fault = ending
    statement = ast.get_source_segment(script, guard.statements[player.at]) if player.at >= 0 else ""
    last = player.wanted[:1] or [call for call, *_ in record[: player.used][-1:]]
    return (
        player.fault,
        player.used,
        player.wanted,
        ending,
        raised_by_candidate,
        statement or "",
        "".join(map(show, last)),
    )


def lacks_something(script: str, error: BaseException | None) -> bool:
    """Report whether the script would meet this error whatever a candidate returned."""
    assigned = {node.id for node in ast.walk(ast.parse(script)) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
    return isinstance(error, ImportError) or (type(error) is NameError and error.name not in assigned)


def describe(error: BaseException) -> str:
    with suppress(Exception):  # as for an integer too long to print
        return f"{type(error).__name__}: {error}".removesuffix(": ")
    return type(error).__name__


def show(call: bytes) -> str:
    brief = reprlib.Repr()
    brief.maxlist = brief.maxtuple = brief.maxdict = brief.maxset = 30
    brief.maxstring = brief.maxlong = 200
    with suppress(Exception):
        args, keywords = pickle.loads(call)
        return brief.repr(args) + (f", {brief.repr(keywords)}" if keywords else "")
    return "..."
