#!/usr/bin/env python3
"""Runs `callmemaybe gen` on classes with planted bugs and false-alarm traps, and scores the verdicts in report.json.

A `bug` verdict on anything but a planted bug is a false positive. A `false-alarm` has to quote words that stand in a comment,
and a planted bug that gets no other verdict is a bug excused. Every error test has to compile and fail.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from common import CORPUS, Json, Row, classpath, gen_command, javac, junit, run_junit, table, test_classes


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9]+", re.sub(r"\{@\w+|</?\w+>", " ", text).lower())


def quotes(sentence: str | None, comments: str) -> bool:
    """Whether three words in a row are from the comments, however the tool renders links and tags."""
    quoted = words(sentence or "")
    return any(" ".join(quoted[i : i + 3]) in comments for i in range(len(quoted) - 2))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", type=Path, nargs="?", default=CORPUS / "alarms")
    parser.add_argument("--seconds", type=int, default=60, help="for all classes together")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("-v", "--verbose", action="store_true", help="list every miss")
    args = parser.parse_args()
    src = (args.subjects / "src").resolve()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        javac(src.rglob("*.java"), "", work / "classes").check_returncode()
        flags = ["--source", str(src), "--junit", "4", "--seed", str(args.seed)]
        done = subprocess.run(
            gen_command(work / "classes", args.seconds, work / "out", *flags),
            cwd=work,
            capture_output=True,
            text=True,
            timeout=args.seconds * 4 + 120,
        )
        if not (work / "out/report.json").exists():
            sys.exit(f"no report.json (exit {done.returncode}): {done.stderr[-500:]}")
        findings = json.loads((work / "out/report.json").read_text())["findings"]
        sources = list((work / "out/errors").rglob("*.java"))
        tests = test_classes(sources)
        cp = classpath([work / "classes", junit(), work / "tests"])
        compiles = bool(tests) and javac(sources, cp, work / "tests").returncode == 0
        failing = run_junit(tests, cp, work) if compiles else None

    comments = (
        comment for source in src.rglob("*.java") for comment in re.findall(r"/\*\*.*?\*/", source.read_text(), re.S)
    )
    text = " ".join(word for comment in comments for word in words(comment))

    def names(row: Row, finding: Json) -> bool:
        return finding["class"] == row["class"] and finding["member"] in row["members"].split(",")

    def matches(row: Row, finding: Json) -> bool:
        return (
            names(row, finding)
            and finding["verdict"] == row["verdict"]
            and (row["verdict"] == "bug" or quotes(finding["sentence"], text))
        )

    rows = table(args.subjects / "expected.tsv")
    missed = [row for row in rows if not any(matches(row, finding) for finding in findings)]
    bugs = [finding for finding in findings if finding["verdict"] == "bug"]
    false_positives = [finding for finding in bugs if not any(matches(row, finding) for row in rows)]
    excused = [
        row
        for row in missed
        if row["verdict"] == "bug"
        and any(finding["verdict"] == "false-alarm" and names(row, finding) for finding in findings)
    ]
    if args.verbose:
        for row in missed:
            print("missed", *row.values(), sep="\t")
        for finding in false_positives:
            print("false positive", finding["class"], finding["member"], finding["reason"], sep="\t")

    def total(among: list[Row], verdict: str) -> int:
        return sum(row["verdict"] == verdict for row in among)

    print(
        json.dumps(
            {
                "bugs_found": total(rows, "bug") - total(missed, "bug"),
                "bugs": total(rows, "bug"),
                "false_alarms_explained": total(rows, "false-alarm") - total(missed, "false-alarm"),
                "false_alarms": total(rows, "false-alarm"),
                "false_positives": len(false_positives),
                "bugs_excused": len(excused),
                "bug_findings": len(bugs),
                "error_tests": sum(tests.values()),
                "error_tests_failing": failing,
            }
        )
    )


if __name__ == "__main__":
    main()
