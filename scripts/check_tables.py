"""Check run folders with other tools than semvote's own.

    python3 scripts/check_tables.py RUN...

pyarrow and polars must open every table, and SciPy must find the same scores,
intervals and p-values from the picks. Files in RUN/exports, named TABLE.FORMAT,
must hold their table's rows.
"""

import csv
import functools
import json
import math
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import pyarrow as pa  # type: ignore[import-untyped]
import pyarrow.parquet as pq  # type: ignore[import-untyped]
from scipy import stats  # type: ignore[import-untyped]

Row = dict[str, Any]
Scores = dict[tuple[str, str, str, str], dict[str, int]]
TIERS = ("base", "plus")


def expect(holds: bool, what: object) -> None:
    if not holds:
        sys.exit(f"mismatch: {what}")


def open_table(path: Path) -> Any:
    table = pa.ipc.open_file(path).read_all()
    table.validate(full=True)
    expect(pl.read_ipc(path).shape == table.shape, path)
    return table


def check_export(path: Path, table: Any) -> None:
    want = table.to_pylist()
    if path.suffix == ".parquet":
        expect(pq.read_table(path).to_pylist() == want, path)
        return
    with path.open(newline="", encoding="utf-8") as file:
        if path.suffix == ".csv":
            header, *rows = csv.reader(file)
            expect(header == table.column_names and len(rows) == len(want), path)
            return
        got = [json.loads(line) for line in file]
    for row in got:
        if "digest" in row:
            row["digest"] = np.array(row["digest"], dtype=np.uint64).tolist()
    expect(got == want, path)


@functools.cache
def resample(tasks: int, wins: int, losses: int) -> tuple[float, float, float]:
    """Return SciPy's interval, and the p-value of its resamples."""
    if wins + losses == 0:
        return 0, 0, 1
    data = np.array([1] * wins + [-1] * losses + [0] * (tasks - wins - losses), dtype=np.int8)
    result = stats.bootstrap((data,), np.mean, n_resamples=10_000, method="percentile", rng=1)
    means = result.bootstrap_distribution
    p = min(1, 2 * (1 + min((means <= 0).sum(), (means >= 0).sum())) / 10_001)
    return result.confidence_interval.low, result.confidence_interval.high, p


@functools.cache
def exact(wins: int, losses: int) -> float:
    return float(stats.binomtest(wins, wins + losses).pvalue) if wins + losses else 1


def check_interval(row: Row, prefix: str, wins: int, losses: int) -> None:
    """Two bootstraps draw other resamples, so a bound may differ by one task."""
    low, high, _ = resample(row["tasks"], wins, losses)
    apart = max(abs(row[prefix + "ci_low"] - low), abs(row[prefix + "ci_high"] - high))
    expect(apart * row["tasks"] <= max(1, 0.04 * (high - low) * row["tasks"]) + 1e-6, (row, low, high))


def check_accuracy(rows: list[Row], scores: Scores) -> int:
    rows = [row for row in rows if row["aggregator"] not in ("random", "oracle")]
    for row in rows:
        for tier in TIERS:
            right = scores[row["config"], row["strategy"], row["aggregator"], tier]
            solved = sum(right.values())
            expect(len(right) == row["tasks"] and math.isclose(row[tier], solved / len(right)), row)
            check_interval(row, tier + "_", solved, 0)
    return len(rows) * len(TIERS)


def check_significance(rows: list[Row], scores: Scores) -> int:
    families = defaultdict(list)
    for row in rows:
        a = scores[row["config"], row["strategy"], row["a"], row["tier"]]
        b = scores[row["config"], row["strategy_b"] or row["strategy"], row["b"], row["tier"]]
        diffs = [a[task] - b[task] for task in a]
        wins, losses = diffs.count(1), diffs.count(-1)
        expect((row["wins"], row["losses"]) == (wins, losses), row)
        expect(math.isclose(row["diff"], (wins - losses) / len(diffs)), row)
        expect(math.isclose(row["p_exact"], exact(wins, losses), rel_tol=1e-9), row)
        expect(abs(row["p"] - resample(len(diffs), wins, losses)[2]) < 0.06, row)
        check_interval(row, "", wins, losses)
        families[row["config"], row["tier"], None if row["strategy_b"] else row["strategy"]].append(row)
    for family in families.values():
        highest = 0.0
        for rank, row in enumerate(sorted(family, key=lambda row: row["p_exact"])):
            highest = max(highest, min(1, (len(family) - rank) * row["p_exact"]))
            expect(math.isclose(row["p_holm"], highest), row)
    return len(rows)


def check(run: Path) -> None:
    names = json.loads((run / "manifest.json").read_text())["tables"]
    tables = {name: open_table(run / "tables" / f"{name}.arrow") for name in names}
    exports = sorted(run.glob("exports/*"))
    for path in exports:
        check_export(path, tables[path.stem])

    scores: Scores = defaultdict(dict)
    for pick in tables["picks"].to_pylist():
        for tier in TIERS:
            scores[pick["config"], pick["strategy"], pick["aggregator"], tier][pick["task_id"]] = int(pick[tier])
    intervals = check_accuracy(tables["accuracy"].to_pylist(), scores)
    tests = check_significance(tables["significance"].to_pylist(), scores)
    print(f"{run}: {len(tables)} tables and {len(exports)} exports open; {intervals} scores and {tests} tests agree")


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for folder in sys.argv[1:]:
        check(Path(folder))
