#!/usr/bin/env python3
"""Generates a regression suite for each subject class on one core, then measures it with javac, JUnit, JaCoCo and PIT.

Randoop runs from the class path in RANDOOP_CP: `randoop` with its defaults, `randoop-tuned` with class literals and
without its per-sequence compile check and contract checks, which take most of its time. A suite that does not compile scores zero.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from common import (
    CORPUS,
    JaCoCo,
    Json,
    Row,
    artifact,
    classpath,
    gen_command,
    javac,
    junit,
    mutant_statuses,
    run_junit,
    source_flags,
    table,
    test_classes,
)

COLUMNS = ["class", "branch%", "mutation%", "tests", "lines", "failing", "sequences", "wall_s"]


def generate(args: argparse.Namespace, subject: Row, cp: str, javadoc: list[str], out: Path) -> tuple[list[Path], int]:
    """Runs the generator; returns its regression sources and the number of sequences that it executed."""
    pin = ["taskset", "-c", str(args.core)]
    if args.generator != "callmemaybe":
        command = [
            "java",
            "-Xmx3g",
            "-cp",
            classpath([cp, os.environ["RANDOOP_CP"]]),
            "randoop.main.Main",
            "gentests",
            f"--testclass={subject['class']}",
            f"--time-limit={args.seconds}",
            f"--randomseed={args.seed}",
            f"--junit-output-dir={out}",
            "--flaky-test-behavior=OUTPUT",
        ]
        if args.generator == "randoop-tuned":
            command += ["--check-compilable=false", "--no-error-revealing-tests=true", "--literals-file=CLASSES"]
    else:
        flags = ["--class", subject["class"], "--seed", str(args.seed), "--jobs", "1", "--junit", "4"]
        command = gen_command(cp, args.seconds, out, *flags, *javadoc)
    try:
        done = subprocess.run(
            [*pin, *command, *args.extra],
            cwd=out.parent,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=args.seconds * 4 + 120,
        )
    except subprocess.TimeoutExpired:
        return [], 0
    if args.generator != "callmemaybe":
        count = re.findall(r"num_sequences_generated: (\d+)", done.stdout)
        return sorted(out.glob("RegressionTest*.java")), int(count[-1]) if count else 0
    report = out / "report.json"
    sequences = json.loads(report.read_text())["stats"]["sequences"] if report.exists() else 0
    return sorted((out / "regression").rglob("*.java")), sequences


def mutation_score(name: str, jar: Path, cp: str, tests: dict[str, int], work: Path) -> float:
    statuses = mutant_statuses([name], jar, cp, tests, work, "--skipFailingTests", "true")
    return 100 * sum(status not in ("SURVIVED", "NO_COVERAGE") for status in statuses) / len(statuses)


def measure(args: argparse.Namespace, subject: Row, jacoco: JaCoCo, work: Path) -> Json:
    name = subject["class"]
    jars = [artifact(coordinate) for coordinate in subject["jars"].split()]
    javadoc = source_flags(subject["jars"].split()[0]) if args.generator == "callmemaybe" else []
    start = time.monotonic()
    sources, sequences = generate(args, subject, classpath(jars), javadoc, work / "out")
    wall = time.monotonic() - start
    tests = test_classes(sources)
    row: Json = {
        "class": name,
        "branch%": 0.0,
        "mutation%": 0.0 if args.mutation else "-",
        "tests": sum(tests.values()),
        "lines": sum(len(s.read_bytes().splitlines()) for s in sources),
        "failing": "no suite",
        "sequences": sequences,
        "wall_s": round(wall, 1),
    }
    cp = classpath([*jars, junit(), work / "classes"])
    if not tests:
        return row
    if javac(sources, cp, work / "classes").returncode:
        return row | {"failing": "no compile"}
    failing = run_junit(tests, cp, work, jacoco.flag(work, name))
    if failing is None:
        return row | {"failing": "died"}
    covered, total, _ = jacoco.coverage(work, jars[0], name)
    row |= {"failing": failing, "branch%": round(100 * covered / total, 1)}
    if args.mutation:
        row["mutation%"] = round(mutation_score(name, jars[0], cp, tests, work), 1)
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("generator", choices=["callmemaybe", "randoop", "randoop-tuned"])
    parser.add_argument("--subjects", type=Path, default=CORPUS / "suites/subjects.tsv")
    parser.add_argument("--only", default="", help="a regular expression on class names")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--core", type=int, default=0)
    parser.add_argument("--mutation", action="store_true", help="also run PIT (slow)")
    parser.add_argument(
        "--extra", action="append", default=[], help="one more argument for the generator: --extra=--flag"
    )
    args = parser.parse_args()
    jacoco = JaCoCo()
    print(*COLUMNS, sep="\t")
    rows = []
    for subject in table(args.subjects):
        if re.search(args.only, subject["class"]):
            with tempfile.TemporaryDirectory() as work:
                rows.append(measure(args, subject, jacoco, Path(work)))
            print(*(rows[-1][column] for column in COLUMNS), sep="\t", flush=True)

    def mean(column: str) -> float:
        return round(statistics.fmean(row[column] for row in rows), 1)

    broken = sum(row["failing"] != 0 for row in rows)
    print(
        "mean",
        mean("branch%"),
        mean("mutation%") if args.mutation else "-",
        mean("tests"),
        mean("lines"),
        f"{broken} broken",
        mean("sequences"),
        mean("wall_s"),
        sep="\t",
    )


if __name__ == "__main__":
    main()
