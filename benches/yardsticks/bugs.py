#!/usr/bin/env python3
"""Runs `callmemaybe gen` on released library classes that hold a real, since-mended bug, and counts the bugs that it reports.

A bug counts when the run on its class gives a `bug` finding with one of its members and its exception. For a hang, a broken
contract or a missing throw, the finding has no exception. The member may belong to a view or an iterator of the class.
`bug_findings` shows how long a list the reviewer had to read for them.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

from common import CORPUS, Json, Row, artifact, classpath, gen_command, source_flags, table


def bug_findings(name: str, coordinates: list[str], args: argparse.Namespace) -> list[Json]:
    with tempfile.TemporaryDirectory() as work:
        flags = ["--class", name, "--seed", str(args.seed), *source_flags(coordinates[0])]
        command = gen_command(classpath(map(artifact, coordinates)), args.seconds, Path(work, "out"), *flags)
        done = subprocess.run(
            ["timeout", "-s", "KILL", str(args.seconds * 4 + 120), *command],
            cwd=work,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )
        report = Path(work, "out/report.json")
        if not report.exists():
            print(f"{name}: no report.json (exit {done.returncode}): {done.stderr[-300:]}", file=sys.stderr)
            return []
        return [finding for finding in json.loads(report.read_text())["findings"] if finding["verdict"] == "bug"]


def shows(row: Row, finding: Json) -> bool:
    exception = (finding["exception"] or "").rsplit(".", 1)[-1]
    if row["symptom"][0].isupper():
        wanted = [row["symptom"]]
    elif row["symptom"] == "hang":
        wanted = ["", "OutOfMemoryError"]
    else:
        wanted = [""]
    return finding["member"] in row["members"].split(",") and exception in wanted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bugs", type=Path, nargs="?", default=CORPUS / "bugs/bugs.tsv")
    parser.add_argument("--only", default="", help="a regular expression on class names")
    parser.add_argument("--seconds", type=int, default=20, help="for each class")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    by_class = defaultdict(list)
    for row in table(args.bugs):
        if re.search(args.only, row["class"]):
            by_class[row["class"], row["jars"]].append(row)
    found = reported = 0
    for (name, jars), rows in by_class.items():
        findings = bug_findings(name, jars.split(), args)
        reported += len(findings)
        for row in rows:
            hit = any(shows(row, finding) for finding in findings)
            found += hit
            print(
                "found" if hit else "missed",
                row["id"],
                name,
                row["symptom"],
                f"among {len(findings)}",
                sep="\t",
                flush=True,
            )
    print(
        json.dumps(
            {
                "found": found,
                "bugs": sum(map(len, by_class.values())),
                "bug_findings": reported,
                "classes": len(by_class),
            }
        )
    )


if __name__ == "__main__":
    main()
