"""The frames that a child sends to the harness."""

from os import write
from struct import Struct

RESULTS = 6

READY, FAULT, LOADED, VALUE, ERROR, ENDLESS = b"rflvex"

header = Struct("<BIQ").pack


def send(tag: int, data: bytes = b"", nanoseconds: int = 0) -> None:
    head = header(tag, len(data), nanoseconds)
    if len(data) < 4000:  # a pipe takes this much whole
        write(RESULTS, head + data)
        return
    write(RESULTS, head)
    rest = memoryview(data)
    while rest:
        rest = rest[write(RESULTS, rest) :]
