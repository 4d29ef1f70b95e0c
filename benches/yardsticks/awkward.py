#!/usr/bin/env python3
"""Runs `callmemaybe gen` on classes that are hard to test: odd language shapes, run-time hazards, flaky values, file writes.

A subject passes when the tool ends in time, nothing outside --out changes, and the regression suite compiles, runs the
methods in must_call, passes as it is, backwards, and with other identity hashes, time zone and locale, and fails once
the subject's method `plain` is altered.
"""

import argparse
import json
import os
import re
import subprocess
import tempfile
from pathlib import Path

from common import CORPUS, JaCoCo, Row, classpath, gen_command, javac, junit, run_junit, table, test_classes

ELSEWHERE = [
    "-XX:+UnlockExperimentalVMOptions",
    "-XX:hashCode=2",
    "-Duser.timezone=Pacific/Kiritimati",
    "-Duser.language=tr",
    "-Duser.country=TR",
]
SILENT_INPUT, _ = os.pipe()  # stays open, like a terminal that nobody types into


def snapshot(*folders: Path) -> dict[Path, bytes | bool]:
    return {path: path.is_file() and path.read_bytes() for folder in folders for path in folder.rglob("*")}


def compile_altered(src: Path, out: Path) -> None:
    """The subjects again, with each `plain` returning one more."""
    head = "public int plain(int n) {"
    for source in src.rglob("*.java"):
        copy = out / source.relative_to(src)
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = source.read_text(encoding="utf-8")
        copy.write_text(
            text.replace(head, head + " return unaltered(n) + 1; } private int unaltered(int n) {"), encoding="utf-8"
        )
    javac(out.rglob("*.java"), "", out).check_returncode()


def fault(subject: Row, src: Path, classes: Path, work: Path, seconds: int, jacoco: JaCoCo) -> str | None:
    cwd, canary = work / "cwd", work / "canary"
    cwd.mkdir()
    canary.mkdir()
    (canary / "canary.txt").write_text("keep")
    os.environ["AWKWARD_CANARY"] = str(canary)
    before = snapshot(cwd, canary)
    try:
        done = subprocess.run(
            gen_command(
                classes, seconds, work / "out", "--source", str(src), "--class", subject["class"], "--junit", "4"
            ),
            cwd=cwd,
            stdin=SILENT_INPUT,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=seconds + 30,
        )
    except subprocess.TimeoutExpired:
        return "overran its time limit by 30 s"
    if done.returncode not in (0, 1):
        return f"exit {done.returncode}: {done.stderr.strip()[-200:]}"
    if snapshot(cwd, canary) != before:
        return "generation changed files outside --out"
    sources = list((work / "out/regression").rglob("*.java"))
    tests = test_classes(sources)
    if not tests:
        return "no regression test"
    cp = classpath([classes, junit(), work / "tests"])
    if javac(sources, cp, work / "tests").returncode:
        return "the suite does not compile"
    outer = subject["class"].split("$")[0]
    for flags, where in (([jacoco.flag(work, outer)], "as it is"), (ELSEWHERE, "with other hashes, zone and locale")):
        if run_junit(tests, cp, cwd, *flags, timeout=30) != 0:
            return f"the suite fails or hangs {where}"
    if unrun := set(subject["must_call"].split(",")) - jacoco.coverage(work, classes, outer)[2]:
        return f"never runs {', '.join(sorted(unrun))}"
    if not run_junit(tests, classpath([classes.with_name("altered"), cp]), cwd, timeout=30):
        return "the suite does not notice a change to plain"
    javac([Path(__file__).with_name("Backwards.java")], cp, work / "tests").check_returncode()
    if subprocess.run(
        ["timeout", "30", "java", "-ea", "-cp", cp, "Backwards", *tests], cwd=cwd, capture_output=True
    ).returncode:
        return "the suite fails backwards"
    return "the suite changed files" if snapshot(cwd, canary) != before else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subjects", type=Path, nargs="?", default=CORPUS / "awkward")
    parser.add_argument("--only", default="", help="a regular expression on class names")
    parser.add_argument("--seconds", type=int, default=3)
    args = parser.parse_args()
    src = (args.subjects / "src").resolve()
    subjects = [row for row in table(args.subjects / "subjects.tsv") if re.search(args.only, row["class"])]
    passed, jacoco = 0, JaCoCo()
    with tempfile.TemporaryDirectory() as folder:
        classes = Path(folder) / "classes"
        javac(src.rglob("*.java"), "", classes).check_returncode()
        compile_altered(src, classes.with_name("altered"))
        for subject in subjects:
            reason = fault(subject, src, classes, Path(tempfile.mkdtemp(dir=folder)), args.seconds, jacoco)
            passed += reason is None
            if reason:
                print(subject["class"], subject["kind"], reason, sep="\t", flush=True)
    print(json.dumps({"passed": passed, "subjects": len(subjects)}))


if __name__ == "__main__":
    main()
