"""Time `semvote patch grade` beside plainly building both programs for each diff.

Usage: python3 scripts/bench_patch.py SEMVOTE [ROUNDS]

Every diff differs from the others in code, so none reuses another's object.
"""

import json
import os
import resource
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

TASK = Path(__file__).resolve().parent.parent / "examples" / "bounded-queue"
HEADER_HUNK = """--- a/include/bounded_queue.h
+++ b/include/bounded_queue.h
@@ -26,2 +26,3 @@
   std::size_t head_ = 0;
+  int spare_{n}_ = 0;
   std::size_t tail_ = 0;
"""


def write_diffs(folder: Path, count: int, header: bool) -> list[Path]:
    fix = (TASK / "patches" / "modulo.diff").read_text()
    paths = [folder / f"{n}.diff" for n in range(count)]
    for n, path in enumerate(paths):
        text = fix.replace("return tail_ - head_;", f"return (tail_ + {n}) - (head_ + {n});")
        path.write_text(text + (HEADER_HUNK.format(n=n) if header else ""))
    return paths


def build_plainly(diff: Path) -> None:
    task = json.loads((TASK / "task.json").read_text())
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(TASK, folder, dirs_exist_ok=True)
        run = partial(subprocess.run, cwd=folder, check=True)
        run(["git", "apply", str(diff)])
        for test in task["visible"], task["hidden"]:
            run(["g++", *task["cxxflags"], "-Iinclude", *task["sources"], test, "-o", "test"])
            run(["./test"], env={"ASAN_OPTIONS": "detect_leaks=0"})


def plainly(diffs: list[Path], jobs: int) -> None:
    with ThreadPoolExecutor(jobs) as pool:
        list(pool.map(build_plainly, diffs))


def graded(semvote: str, diffs: list[Path]) -> None:
    subprocess.run([semvote, "patch", "grade", TASK, *diffs], check=True, stdout=subprocess.DEVNULL)


def timed(work: Callable[[], None]) -> tuple[float, float]:
    def cpu() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    work()
    return time.perf_counter() - wall_before, cpu() - cpu_before


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    semvote, rounds = sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 3
    print("median seconds per patch, wall (CPU)")
    for count, header in (1, False), (20, False), (20, True):
        with tempfile.TemporaryDirectory() as folder:
            diffs = write_diffs(Path(folder), count, header)
            ways = {
                "plain": partial(plainly, diffs, 1),
                "plain on all cores": partial(plainly, diffs, os.cpu_count() or 1),
                "semvote": partial(graded, semvote, diffs),
            }
            times = [[timed(way) for way in ways.values()] for _ in range(rounds)]
        print(f"{count} of source{' and header' if header else ''}:")
        for name, samples in zip(ways, zip(*times)):
            wall, cpu = (statistics.median(column) / count for column in zip(*samples))
            print(f"  {name:<20} {wall:.3f} ({cpu:.3f})", flush=True)


if __name__ == "__main__":
    main()
