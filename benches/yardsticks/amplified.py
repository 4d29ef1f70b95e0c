#!/usr/bin/env python3
"""Amplifies the hand-written test class of each class in corpus/amplify, and has PIT judge the gain."""

import argparse
import re
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from common import CORPUS, Row, artifact, classpath, javac, table, tool

JUNIT = ["org.junit.platform:junit-platform-console-standalone:1.11.4"]
PIT = [f"org.pitest:{name}:1.17.4" for name in ("pitest", "pitest-entry", "pitest-command-line")]
PIT += ["org.pitest:pitest-junit5-plugin:1.2.2", "org.apache.commons:commons-text:1.12.0"]
PIT += ["org.apache.commons:commons-lang3:3.17.0"]


def killed(name: str, tests: list[str], cp: str, work: Path) -> tuple[int, int]:
    """The mutants that PIT counts as detected, and all of them. Failing tests are left out."""
    command = ["java", "-cp", classpath(map(artifact, PIT + JUNIT))]
    command += ["org.pitest.mutationtest.commandline.MutationCoverageReport", "--reportDir", str(work / "pit")]
    command += ["--targetClasses", f"{name},{name}$*", "--targetTests", ",".join(tests), "--sourceDirs", str(work)]
    command += ["--mutableCodePaths", str(work / "subject"), "--classPath", cp.replace(":", ",")]
    command += ["--outputFormats", "CSV", "--timeoutConst", "2000", "--jvmArgs", "-XX:TieredStopAtLevel=1,-Xmx512m"]
    done = subprocess.run([*command, "--skipFailingTests"], capture_output=True, text=True, cwd=work)
    summary = re.search(r"Generated (\d+) mutations Killed (\d+)", done.stdout)
    if not summary:
        sys.exit(f"PIT failed on {name}:\n{done.stderr[-3000:]}")
    return int(summary[2]), int(summary[1])


def measure(row: Row, seconds: int, judges: bool, work: Path) -> tuple[int, int, bool]:
    """Prints a line, and returns the methods read, all methods, and whether the score rose."""
    name, sources = row["class"], work / "tests"
    zipfile.ZipFile(artifact(row["library"], "test-sources")).extractall(sources)
    zipfile.ZipFile(artifact(row["library"])).extractall(work / "subject")
    original = sources / f"{name.replace('.', '/')}Test.java"
    needs = list(map(artifact, row.get("needs", "").split()))
    command = [tool(), "amplify", "--classpath", classpath([artifact(row["library"]), *needs]), "--class", name]
    command += ["--source", str(artifact(row["library"], "sources")), "--tests", str(original)]
    command += ["--time-limit", str(seconds), "--jobs", "1", "--out", str(work / "out")]
    start = time.monotonic()
    done = subprocess.run(command, capture_output=True, text=True)
    wall = time.monotonic() - start
    (work / "messages").write_text(done.stderr)
    read = re.search(r"Read (\d+) of (\d+)", done.stderr)
    if done.returncode or not read:
        sys.exit(f"amplify failed on {name}:\n{done.stderr}")
    new = sorted((work / "out/regression").rglob("*.java"))
    count = sum(file.read_text().count("@Test") for file in new)
    line = f"{name.rpartition('.')[2]:22} read {read[1]}/{read[2]}, {count} new tests, {wall:.0f} s"
    before = after = 0
    if judges:
        cp = classpath([work / "subject", work / "classes", *needs, *map(artifact, JUNIT)])
        # The new class has to compile without the original.
        for files, path in ((new, cp), ([original], classpath([cp, sources]))):
            if files and (built := javac(files, path, work / "classes")).returncode:
                sys.exit(built.stderr)
        cp = classpath([cp, sources])
        before, total = killed(name, [f"{name}Test"], cp, work)
        added = [f"{name.rpartition('.')[0]}.{file.stem}" for file in new]
        if added:
            console = ["java", "-ea", "-cp", cp, "org.junit.platform.console.ConsoleLauncher", "execute"]
            run = subprocess.run(console + [f"--select-class={test}" for test in added], capture_output=True, text=True)
            if run.returncode:
                sys.exit(f"a new test fails:\n{run.stdout}")
        after = killed(name, [f"{name}Test", *added], cp, work)[0] if new else before
        line += f", PIT {before} -> {after} of {total}"
    print(line, flush=True)
    return int(read[1]), int(read[2]), after > before


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=90, help="of search for each class")
    parser.add_argument("--only", default="", help="a regular expression for the names of the classes")
    parser.add_argument("--no-pit", action="store_true")
    parser.add_argument("--keep", type=Path, help="a folder in which to leave the output")
    args = parser.parse_args()
    rows = [row for row in table(CORPUS / "amplify/classes.tsv") if re.search(args.only, row["class"])]
    with tempfile.TemporaryDirectory() as scratch:
        root = (args.keep or Path(scratch)).absolute()
        results = [measure(row, args.seconds, not args.no_pit, root / row["class"]) for row in rows]
    read, methods, raised = (sum(column) for column in zip(*results, strict=True))
    print(f"read {read} of {methods} test methods ({read / methods:.0%})")
    if not args.no_pit:
        print(f"PIT's score rose for {raised} of {len(rows)} classes")


if __name__ == "__main__":
    main()
