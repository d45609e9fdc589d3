"""The warm parent: it forks a child for each request and reports how it ended.

It never reads a request, so its memory, which every child inherits, holds
nothing of any task or any other candidate. doc.go describes the protocol.
"""

import ctypes
import gc
import marshal
import os
import resource
import struct
import sys
from collections.abc import Callable

import semvote_calls
import semvote_parse
import semvote_wire as wire

CONTROL, STATUS, REQUEST = 3, 4, 5

HANDLERS: dict[str, Callable[..., None]] = {"calls": semvote_calls.run, "parse": semvote_parse.run}

# Modules that most candidates import, loaded once for all of them.
PRELOADED = "bisect collections functools heapq itertools math operator re string typing"

PR_SET_PDEATHSIG, PR_SET_SECCOMP, SECCOMP_MODE_FILTER, SIGKILL = 1, 22, 2, 9


def raise_stack_limit(stack: int) -> None:
    """Set only now, since each thread would get a stack of the size that held at start-up."""
    try:
        resource.setrlimit(resource.RLIMIT_STACK, (stack, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    except ValueError:
        sys.exit(f"cannot raise the stack limit to {stack >> 20} MiB; raise the hard limit (ulimit -Hs)")


def prepare_confinement(seccomp: bytes) -> Callable[[], None]:
    """Return what a child calls to give up the parent's right to fork."""
    prctl = ctypes.PyDLL(None, use_errno=True).prctl
    program = ctypes.create_string_buffer(seccomp, len(seccomp))
    holes = [at for at in range(0, len(seccomp), 4) if seccomp[at : at + 4] == b"PID!"]
    described = struct.pack("HP", len(seccomp) // 8, ctypes.addressof(program))
    kill, mode = ctypes.c_ulong(SIGKILL), ctypes.c_ulong(SECCOMP_MODE_FILTER)
    parent = os.getpid()

    def confine() -> None:
        pid = os.getpid()
        for at in holes:
            struct.pack_into("<I", program, at, pid)
        if prctl(PR_SET_PDEATHSIG, kill) or (seccomp and prctl(PR_SET_SECCOMP, mode, described)):
            raise OSError(ctypes.get_errno(), "cannot confine the child")
        if os.getppid() != parent:  # it died before the death signal was set
            os._exit(1)

    return confine


def child(confine: Callable[[], None], size: int) -> None:
    try:
        confine()
        handler, request = marshal.loads(os.pread(REQUEST, size, 0))
        os.closerange(CONTROL, REQUEST + 1)
        run = HANDLERS[handler]
    except BaseException as error:
        wire.send(wire.FAULT, repr(error).encode())
        return
    wire.send(wire.READY)
    run(*request)


def serve(seccomp: bytes, stack: int) -> None:
    raise_stack_limit(stack)
    confine = prepare_confinement(seccomp)
    for name in PRELOADED.split():
        __import__(name)
    os.dup2(1, 2)  # start-up errors have had their chance; 1 is /dev/null
    gc.collect()
    gc.freeze()  # or a child's collector would copy every inherited page
    gc.set_threshold(20_000, 20, 20)
    pack = struct.Struct("<ii").pack
    os.write(STATUS, pack(0, 0))

    pid = 0
    while order := os.read(CONTROL, 4):
        if pid:
            # Reaped only now, so that its id was never another process's
            # while the harness might signal it.
            os.waitpid(pid, 0)
        pid = os.fork()
        if not pid:
            try:
                child(confine, int.from_bytes(order, "little"))
            finally:
                os._exit(0)
        os.write(STATUS, pack(pid, 0))
        end = os.waitid(os.P_PID, pid, os.WEXITED | os.WNOWAIT)
        assert end is not None
        os.write(STATUS, pack(end.si_code != os.CLD_EXITED, end.si_status))
    os._exit(0)
