"""Ends a call early when it provably loops for ever.

This is sound only for a stateless program (see semvote_facts), whose future
depends on its local variables alone. A frame that comes back to the same
instruction with the same locals then never leaves, provided that it has run no
earlier instruction in between, and that this one does not step a for loop:
only so is no unseen iterator of that frame being used up.
"""

import os
import sys
from _signal import ITIMER_PROF, SIGPROF, setitimer, signal  # type: ignore[import-not-found]
from marshal import dumps
from opcode import opmap
from types import FrameType
from typing import Any

from semvote_wire import ENDLESS, send

PATIENCE = 0.001  # seconds before a call is looked at
MAX_LINES = 400  # traced before giving up, since tracing is slow
MAX_BYTES = 1 << 16
MAX_FRAMES = 4

STEPS_ITERATOR = {opmap["FOR_ITER"], opmap["EXTENDED_ARG"]}
GENERATOR_FLAGS = 0x20 | 0x80 | 0x200


def has_set(pending: list[Any]) -> bool:
    """Equal sets can differ in what they yield first, so they prove nothing."""
    seen = set()
    while pending:
        value = pending.pop()
        if isinstance(value, set | frozenset):
            return True
        if isinstance(value, list | tuple | dict) and id(value) not in seen:
            seen.add(id(value))
            pending.extend(value.values() if isinstance(value, dict) else value)
    return False


def jump_target(code: bytes, at: int) -> int | None:
    """Return where the instruction at this offset jumps back to, if a line event there may hide that.

    From Python 3.13, a jump within one line is reported where it starts.
    """
    if sys.version_info < (3, 13) or code[at] != opmap["JUMP_BACKWARD"]:
        return None
    distance, width = code[at + 1], 1
    while code[at - 2 * width] == opmap["EXTENDED_ARG"]:
        distance |= code[at - 2 * width + 1] << 8 * width
        width += 1
    return at + 4 - 2 * distance  # counted in words, from after the jump and its cache


class Tracer:
    def __init__(self) -> None:
        self.anchor = sys.maxsize  # the earliest instruction seen so far
        self.states: set[bytes] = set()
        self.lines = self.size = 0

    def __call__(self, frame: FrameType, event: str, arg: Any) -> Any:
        self.lines += 1
        if self.lines > MAX_LINES or self.size > MAX_BYTES:
            sys.settrace(None)
            return None
        if event != "line":
            return self
        code = frame.f_code.co_code
        target = jump_target(code, frame.f_lasti)
        at = frame.f_lasti if target is None else target
        if at > self.anchor:
            return self
        if at < self.anchor:
            self.anchor = at
            self.states.clear()
        if target is not None or code[at] in STEPS_ITERATOR:  # one jump may be reported twice
            return self
        try:
            state = dumps(dict(frame.f_locals), 4)  # version 4 records which objects are shared
        except (ValueError, RecursionError):  # an iterator, a closure: state out of sight
            sys.settrace(None)
            return None
        if state in self.states and not has_set(list(frame.f_locals.values())):
            send(ENDLESS)
            os._exit(0)
        self.states.add(state)
        self.size += len(state)
        return self


def trace(signum: int, frame: FrameType | None) -> None:
    for _ in range(MAX_FRAMES):
        if frame is None:
            break
        code = frame.f_code
        if code.co_filename == "<candidate>" and not code.co_flags & GENERATOR_FLAGS:
            frame.f_trace = Tracer()
            sys.settrace(lambda *_: None)
        frame = frame.f_back


def watch() -> None:
    """Start watching the call that comes next."""
    sys.settrace(None)
    setitimer(ITIMER_PROF, PATIENCE)


signal(SIGPROF, trace)
