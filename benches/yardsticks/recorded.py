#!/usr/bin/env python3
"""Records a real run of each library on the documents given, and measures the tests with javac, JUnit, JaCoCo and PIT."""

import argparse
import resource
import shutil
import statistics
import subprocess
import time
from pathlib import Path

from common import CORPUS, JaCoCo, artifact, classpath, javac, junit, mutant_statuses, run_junit, test_classes, tool

# The program, the library, its package, and the classes that PIT mutates.
LIBRARIES = {
    "csv": (
        "CsvRun",
        "org.apache.commons:commons-csv:1.9.0",
        "org.apache.commons.csv",
        ["CSVParser", "CSVPrinter", "CSVRecord", "Lexer"],
    ),
    "json": (
        "GsonRun",
        "com.google.code.gson:gson:2.10",
        "com.google.gson",
        ["Gson", "JsonParser", "stream.JsonReader", "stream.JsonWriter"],
    ),
    "html": (
        "JsoupRun",
        "org.jsoup:jsoup:1.15.3",
        "org.jsoup",
        ["nodes.Element", "safety.Cleaner", "select.QueryParser"],
    ),
}


PIT_FLAGS = ["--timeoutConst=1500", "--jvmArgs=-Xmx256m,-XX:TieredStopAtLevel=1,-XX:+UseSerialGC"]


def cpu_seconds(command: list[str], work: Path) -> float:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    subprocess.run(command, cwd=work, check=True, capture_output=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def branches(jacoco: JaCoCo, work: Path, jar: Path) -> tuple[int, int, int]:
    """The branches that the run covered, those of them that the tests cover too, and all of the library's."""
    reader = Path(__file__).with_name("SharedCoverage.java")
    files = [str(work / name / "jacoco.exec") for name in ("run", "tests")]
    output = subprocess.check_output(["java", "-cp", jacoco.reader, str(reader), str(jar), *files], text=True)
    run, shared, total = map(int, output.split())
    return run, shared, total


def measure(kind: str, documents: list[str], args: argparse.Namespace, jacoco: JaCoCo) -> None:
    program, coordinate, package, mutated = LIBRARIES[kind]
    work, jar = args.work.resolve() / kind, artifact(coordinate)
    if work.exists():
        shutil.rmtree(work)
    javac([CORPUS / f"recorded/runs/{program}.java"], str(jar), work / "program").check_returncode()
    arguments = ["-cp", classpath([jar, work / "program"]), f"runs.{program}"]
    record = [tool(), "record", "--class", f"{package}.**", "--junit", "4", "--out", "out"]
    subprocess.run(
        ["java", jacoco.flag(work / "run", package), *arguments, *documents], capture_output=True, check=True
    )
    start = time.monotonic()
    subprocess.run([*record, "--", "java", *arguments, *documents], cwd=work, stdout=subprocess.DEVNULL, check=True)
    seconds = time.monotonic() - start

    sources = sorted((work / "out/regression").rglob("*.java"))
    tests = test_classes(sources)
    cp = classpath([jar, work / "program", junit(), work / "classes"])
    javac(sources, cp, work / "classes").check_returncode()
    failing = run_junit(tests, cp, work, jacoco.flag(work / "tests", package))
    run, shared, total = branches(jacoco, work, jar)
    size = sum(source.stat().st_size for source in sources)
    print(f"{coordinate}: {len(documents)} documents, {seconds:.0f} s, {sum(tests.values())} tests, {size // 1000} kB")
    print(f"  {failing} failing; {shared} of the run's {run} branches ({100 * shared / run:.1f}%), of {total} in all")
    if args.mutation:
        statuses = mutant_statuses([f"{package}.{name}" for name in mutated], jar, cp, tests, work, *PIT_FLAGS)
        reached = sum(status != "NO_COVERAGE" for status in statuses)
        killed = reached - statuses.count("SURVIVED")
        print(f"  PIT: {killed} killed of {reached} reached, of {len(statuses)} mutants")
    for rounds in (1, 100) if args.slowdown else ():
        plain = ["java", *arguments, *documents * rounds]
        recorded = [*record, "--no-tests", "--trace", "timed.jsonl", "--", *plain]
        times = [statistics.median(cpu_seconds(command, work) for _ in range(3)) for command in (plain, recorded)]
        print(f"  {rounds} times over: {times[0]:.2f} s of CPU, and {times[1]:.2f} s when recorded")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", nargs="+", type=Path, help="files that end in .csv, .json or .html")
    parser.add_argument("--work", type=Path, default=Path("target/recorded"), help="where the tests are left")
    parser.add_argument("--mutation", action="store_true", help="also run PIT (slow)")
    parser.add_argument("--slowdown", action="store_true", help="also time the runs")
    args = parser.parse_args()
    jacoco = JaCoCo()
    for kind in LIBRARIES:
        if documents := [str(path.resolve()) for path in args.documents if path.suffix == f".{kind}"]:
            measure(kind, documents, args, jacoco)


if __name__ == "__main__":
    main()
