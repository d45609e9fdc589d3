"""Loads one candidate and makes the requested calls."""

import sys
from marshal import dumps, loads
from time import process_time_ns as clock
from types import ModuleType
from typing import Any

from semvote_loops import watch
from semvote_plain import drained, plain
from semvote_wire import ERROR, LOADED, VALUE, send

SEED = 0

# As in run.go.
MAX_RESULT = 256 << 20
ABRIDGED = "too large to send; its SHA-256 is "

# Marshal writes anything with a buffer, such as numpy's numbers, as bytes.
BUFFER_MODULES = ("numpy", "array")


def describe(error: BaseException) -> bytes:
    """Return the exception's type and message, with a NUL between."""
    try:
        message = str(error)[:300]
    except BaseException:
        message = ""
    # Programs that differ only in their local names share one result.
    if isinstance(error, NameError) and ("local variable '" in message or "free variable '" in message):
        message = "a variable was read before it had a value"
    return f"{type(error).__name__}\0{message}".encode("utf-8", "backslashreplace")


def import_ahead(names: list[str]) -> None:
    """Import and seed modules now, so that no call's time limit pays for them."""
    for name in names:
        if name not in sys.modules:
            try:
                __import__(name)
            except Exception:
                continue  # the candidate meets the same error where it imports
    for name in ("random", "numpy.random"):
        if name.partition(".")[0] in sys.modules:
            __import__(name, fromlist=["seed"]).seed(SEED)


def abridge(data: bytes) -> bytes:
    from hashlib import sha256

    return dumps(ABRIDGED + sha256(data).hexdigest(), 2)


def run(code: bytes, imports: list[str], entry: str, calls: list[bytes | str], options: list[str]) -> None:
    module = sys.modules["candidate"] = ModuleType("candidate")
    scope = module.__dict__
    inspect, drain, prove = "inspect" in options, "drain" in options, "prove" in options
    start = clock()
    try:
        import_ahead(imports)
        exec(loads(code), scope)
        if entry and entry not in scope:
            raise NameError(f"the program does not define {entry}")
        function: Any = scope.get(entry)
    except BaseException as error:
        send(ERROR, describe(error), clock() - start)
        return
    send(LOADED, b"", clock() - start)

    careful = any(name in sys.modules for name in BUFFER_MODULES)

    for call in calls:
        args = loads(call) if type(call) is bytes else None
        if prove:
            watch()
        start = clock()
        try:
            if args is None:
                exec(call, scope)
                value = None
            else:
                if type(args) is bytes:  # a test script may pass keywords and objects
                    args, keywords = __import__("_pickle").loads(args)
                    value = function(*args, **keywords)
                else:
                    value = function(*args)
                if inspect:
                    value = (drained(value), args)
                elif drain:
                    value = drained(value, bare=True)
            took = clock() - start
            try:
                data = dumps(plain(value) if careful else value, 2)
            except ValueError:  # not made of exact built-in types alone
                data = dumps(plain(value), 2)
            if len(data) > MAX_RESULT and "abridge" in options:
                data = abridge(data)
        except BaseException as error:
            send(ERROR, describe(error), clock() - start)
        else:
            send(VALUE, data, took)
        value = None
        data = b""
