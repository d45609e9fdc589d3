"""Prints, as JSON, what CPython makes of seeded random values and texts."""

import ast
import base64
import json
import marshal
import random
import sys
import warnings
from collections.abc import Callable
from typing import Any

warnings.simplefilter("ignore")
rng = random.Random(1)
INF = float("inf")
EDGES = [
    0,
    1,
    2,
    2**15,
    2**31,
    2**45,
    2**53,
    2**53 + 1,
    2**60,
    2**63,
    2**64,
    2**200,
    10**22,
    10**23,
]
FLOATS = [
    0.5,
    1e-7,
    5e-7,
    1.5e-6,
    0.0078125,
    1e-4,
    1e-5,
    1e15,
    1e16,
    1e308,
    5e-324,
    1 / 3,
    2**33 - 0.1,
    INF,
]
TEXTS = [
    "",
    "a",
    "it's",
    '"',
    "'\"",
    "\\",
    "\n\t\r\0\x7f",
    "é\xa0",
    "\ud800",
    "😀\u200b\U000e0001",
]


def scalar() -> object:
    sign = rng.choice([1, -1])
    edge = sign * rng.choice(EDGES) + rng.choice([0, 0, 1, -1])
    real = sign * rng.choice(FLOATS)
    return rng.choice(
        [
            None,
            True,
            False,
            edge,
            float(edge),
            real,
            rng.uniform(-9, 9),
            round(rng.uniform(0, 9), 6) + 5e-7,
            complex(edge, 0),
            complex(sign, real),
            complex(0, real),
            rng.choice(TEXTS),
            rng.choice([b"", b"a", b"\xff'\n"]),
        ]
    )


def value(depth: int, hashable: bool = False) -> object:
    if depth == 0 or rng.random() < 0.3:
        return scalar()
    size = range(rng.choice([0, 1, 2, 3, 9]))
    kind = rng.choice([tuple, frozenset] if hashable else [tuple, frozenset, list, set, dict])
    if kind is dict:
        return {value(depth - 1, True): value(depth - 1) for _ in size}
    return kind(value(depth - 1, hashable or kind in (set, frozenset)) for _ in size)


def twin(v: object) -> object:
    """Returns a value that is equal to v, or nearly so."""
    if isinstance(v, dict):
        return {twin(k): twin(x) for k, x in reversed(v.items())}
    if isinstance(v, (set, frozenset)):
        return frozenset(twin(x) for x in v)
    if isinstance(v, (list, tuple)):
        return type(v)(twin(x) for x in v)
    return nearby(v)


def nearby(x: object) -> object:
    if isinstance(x, (int, float)) and rng.random() < 0.5:
        return rng.choice(
            [
                float(x),
                complex(x),
                x + 1e-7,
                round(x, 6),
                x if abs(x) == INF else int(x),
            ]
        )
    return scalar() if rng.random() < 0.03 else x


def rounded(x: object) -> object:
    if isinstance(x, dict):  # as pairs, since two keys may round to one
        return "dict", frozenset(map(rounded, x.items()))
    if isinstance(x, (set, frozenset)):
        return "set", frozenset(map(rounded, x))
    if isinstance(x, (list, tuple)):
        return type(x).__name__, tuple(map(rounded, x))
    if isinstance(x, complex):
        return complex(round(x.real, 6), round(x.imag, 6))
    return round(x, 6) if isinstance(x, float) else x


def wire(v: Any) -> str:
    return base64.b64encode(marshal.dumps(v, 2)).decode()


def pair() -> dict[str, object]:
    a = value(3)
    b = twin(a)
    has_set = "'set'" in repr(rounded(a))  # whose order marshal need not keep
    return {
        "A": wire(a),
        "B": wire(b),
        "Repr": "" if has_set else repr(a),
        "Equal": a == b,
        "SameDigest": rounded(a) == rounded(b),
    }


def mutated(text: str) -> str:
    for _ in range(rng.choice([0, 1, 1, 2])):
        at = rng.randint(0, len(text))
        piece = rng.choice([*"()[]{},:'\"\\+-._0179ejxrbu #\n", "", "", "set()", "'''"])
        text = text[:at] + piece + text[at + rng.randint(0, 1) :]
    return text


def reading(text: str, parse: Callable[[str], object]) -> dict[str, object]:
    try:
        return {"Text": text, "Value": wire(parse(text))}
    except (ValueError, SyntaxError, TypeError, OverflowError):
        return {"Text": text}


def literal(text: str) -> object:
    # Unlike CPython, the Go reader lets a literal be indented on any line.
    return ast.literal_eval(text.strip(" \n"))


given = json.load(sys.stdin)
literals = given["Literals"] + [mutated(repr(value(2))) for _ in range(3000)]
literals += [mutated(text) for text in given["Literals"] for _ in range(40)]
documents = given["JSON"] + [mutated(text) for text in given["JSON"] for _ in range(100)]
json.dump(
    {
        "Pairs": [pair() for _ in range(2000)],
        "Literals": [reading(text, literal) for text in literals if not text.rstrip(" \n").endswith("\\")],
        "JSON": [reading(text, json.loads) for text in documents],
    },
    sys.stdout,
)
