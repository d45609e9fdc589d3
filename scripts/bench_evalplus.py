#!/usr/bin/env python3
"""Times semvote beside EvalPlus in one sitting.

Both get the same samples, interpreter and limits, two workers and cold caches.
semvote's sandbox is on. EvalPlus runs the samples unconfined, so use only
samples that you trust, or a disposable machine.

    scripts/bench_evalplus.py DATA --quick

DATA holds benchmarks/, pools/ and codet/. docs/performance.md has the figures.
"""

import argparse
import gzip
import json
import os
import random
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
WORKERS = 2
BASELINE_SAMPLE = 300

# What the baseline's interpreter does for one candidate.
ONE_CANDIDATE = """
import ast, json, signal, sys
code, entry, inputs = json.load(sys.stdin)
signal.signal(signal.SIGALRM, signal.default_int_handler)
scope = {}
exec(code, scope)
for args in inputs:
    signal.setitimer(signal.ITIMER_REAL, 0.05)
    try:
        print(repr(scope[entry](*ast.literal_eval(args))))
    except BaseException as error:
        print(type(error).__name__)
"""


@dataclass
class Work:
    dataset: str
    pool: str
    keep: Callable[[int], bool] = lambda _: True


WORKS = {
    "mbpp": Work("mbpp", "pools/mbpp-gemini-2.5-flash"),
    "humaneval": Work("humaneval", "pools/humaneval-gemini-2.5-flash"),
    "codegen": Work("humaneval", "codet/humaneval-codegen-16b"),
    "ordinary": Work("mbpp", "pools/mbpp-gpt-4o", lambda n: n % 5 == 0 and n not in (255, 765)),
    "fingerprint": Work("mbpp", "pools/mbpp-gemini-2.5-flash"),
}


def lines(path: Path) -> list[str]:
    with gzip.open(path, "rt") as file:
        return list(file)


def timed(command: list[Any], env: dict[str, Any]) -> tuple[float, float]:
    """Run a command, and return its wall time and CPU time."""
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.monotonic()
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stderr[-2000:]}")
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.monotonic() - start, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Trial:
    """One row of the table, with its files in a folder of its own."""

    def __init__(self, work: Work, data: Path, tools: Path, folder: Path, quick: bool) -> None:
        self.work, self.data, self.tools, self.folder = work, data, tools, folder
        self.python = tools / "venv/bin/python"

        def wanted(task: str) -> bool:
            number = int(task.split("/")[1])
            return work.keep(number) and (not quick or number % 7 == 0)

        self.samples = [s for s in map(json.loads, lines(data / f"{work.pool}.jsonl.gz")) if wanted(s["task_id"])]
        (folder / "samples.jsonl").write_text("".join(json.dumps(s) + "\n" for s in self.samples))

        # EvalPlus refuses a subset, so it gets a dataset of just these tasks.
        ids = {s["task_id"] for s in self.samples}
        name = {"mbpp": "MbppPlus", "humaneval": "HumanEvalPlus"}[work.dataset]
        tasks = [line for line in lines(data / f"benchmarks/{name}.jsonl.gz") if json.loads(line)["task_id"] in ids]
        (folder / "tasks.jsonl").write_text("".join(tasks))
        self.entries = {t["task_id"]: t["entry_point"] for t in map(json.loads, tasks)}

    def semvote(self, command: str) -> tuple[float, float]:
        flags = ["--dataset", self.work.dataset, "--extract", "never", "--jobs", str(WORKERS)]
        return timed(
            [self.tools / "semvote", command, *flags, "--samples", self.folder / "samples.jsonl", "--out", self.folder / command],
            {"SEMVOTE_DATA": self.data / "benchmarks", "SEMVOTE_CACHE": self.folder / "cache", "SEMVOTE_PYTHON": self.python},
        )

    def evalplus(self) -> tuple[float, float]:
        flags = ["--dataset", self.work.dataset, "--parallel", str(WORKERS), "--min-time-limit", "4"]
        (self.folder / "evalplus").mkdir()
        return timed(
            [self.python, "-m", "evalplus.evaluate", *flags, "--samples", self.folder / "samples.jsonl"],
            {f"{self.work.dataset.upper()}_OVERRIDE_PATH": self.folder / "tasks.jsonl", "XDG_CACHE_HOME": self.folder},
        )

    def differences(self) -> list[str]:
        """Name the task of each sample on which the two graders disagree."""
        theirs = json.loads((self.folder / "samples_eval_results.json").read_text())["eval"]
        export = [str(self.tools / "semvote"), "export", str(self.folder / "grade"), "--table", "verdicts"]
        found = []
        for row in map(json.loads, subprocess.check_output(export).splitlines()):
            other = theirs[row["task_id"]][row["sample"]]
            base = other["base_status"] == "pass"
            if (base, base and other["plus_status"] == "pass") != (row["base"], row["plus"]):
                found.append(row["task_id"])
        return found

    def interpreter_per_candidate(self) -> float:
        """Estimate the baseline's wall time from a sample of the candidates."""
        pack = lines(ROOT / f"inputgen/packs/{self.work.dataset}-sketch.jsonl.gz")
        inputs = {t["task_id"]: [i["args"] for i in t["inputs"]] for t in map(json.loads, pack)}

        def run(sample: dict[str, str]) -> None:
            job = json.dumps([sample["solution"], self.entries[sample["task_id"]], inputs[sample["task_id"]]])
            subprocess.run([self.python, "-c", ONE_CANDIDATE], input=job.encode(), capture_output=True, cwd=self.folder, check=False)

        start = time.monotonic()
        with ThreadPoolExecutor(WORKERS) as workers:
            list(workers.map(run, random.Random(0).sample(self.samples, BASELINE_SAMPLE)))
        return (time.monotonic() - start) * len(self.samples) / BASELINE_SAMPLE

    def grading_row(self) -> str:
        ours, our_cpu = self.semvote("grade")
        theirs, their_cpu = self.evalplus()
        own = json.loads((self.folder / "grade/manifest.json").read_text())["candidate_cpu_seconds"]
        differ = self.differences()
        return (
            f"EvalPlus {theirs:.1f} s ({their_cpu:.0f} s CPU), semvote {ours:.1f} s ({our_cpu:.0f} s CPU): {theirs / ours:.1f}x; "
            f"{1 - own / ours / WORKERS:.0%} not the candidates' own; {len(differ)} verdicts differ {sorted(set(differ)) or ''}"
        )

    def fingerprint_row(self) -> str:
        # With the verdicts cached, a run is left to parse, fingerprint, vote and report.
        if not (self.folder / "cache").exists():
            self.semvote("grade")
        ours, our_cpu = self.semvote("run")
        theirs = self.interpreter_per_candidate()
        return f"baseline {theirs:.1f} s, semvote {ours:.1f} s ({our_cpu:.0f} s CPU): {theirs / ours:.1f}x"


def install(tools: Path) -> None:
    subprocess.run(["go", "build", "-o", str(tools / "semvote"), "./cmd/semvote"], cwd=ROOT, check=True)
    if not (tools / "venv/bin/evalplus.evaluate").exists():
        subprocess.run([sys.executable, "-m", "venv", str(tools / "venv")], check=True)
        subprocess.run([str(tools / "venv/bin/pip"), "install", "-q", "evalplus==0.3.1", "scipy"], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--quick", action="store_true", help="only tasks whose number is a multiple of 7")
    parser.add_argument("--only", nargs="+", choices=WORKS, default=list(WORKS))
    parser.add_argument("--keep", type=Path, help="a folder that keeps the runs, and the virtual environment for the next sitting")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="semvote-bench-") as scratch:
        tools = (args.keep or Path(scratch)).resolve()
        install(tools)
        sitting = tempfile.mkdtemp(prefix="sitting-", dir=tools)
        for name in args.only:
            work = WORKS[name]
            folder = Path(sitting, "mbpp" if name == "fingerprint" else name)  # it can use that row's verdicts
            folder.mkdir(exist_ok=True)
            trial = Trial(work, args.data.resolve(), tools, folder, args.quick)
            row = trial.fingerprint_row() if name == "fingerprint" else trial.grading_row()
            print(f"{name}, {len(trial.samples)} samples: {row}", flush=True)


if __name__ == "__main__":
    main()
