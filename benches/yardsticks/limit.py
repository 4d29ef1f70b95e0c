#!/usr/bin/env python3
"""Compares the speed of the search with its limit: the same sequences, compiled and replayed in a plain Java loop.

Both run on one core, for the same time. The loop runs one in 200 of the search's sequences over and over, without
those that had to be stopped. It is not confined, so give it only subjects that touch no files, processes or network.
The last columns divide the search's processor time among the supervisor and the worker's threads.
"""

import argparse
import json
import re
import statistics
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from common import CORPUS, Row, artifact, classpath, gen_command, javac, junit, source_flags, table, test_classes

PARTS = ["supervisor", "harness_and_subject", "jit", "gc"]
MOST_REPLAYED = 2000
# The first moments are start-up, and the last are spent on the suite.
MARGIN_SECONDS = 1.5


def ticks_by_part(supervisor: int) -> Counter[str]:
    """The processor time so far of the supervisor and of its live workers."""
    ticks: Counter[str] = Counter()
    tasks = list(Path(f"/proc/{supervisor}/task").iterdir())
    workers = [pid for task in tasks for pid in (task / "children").read_text().split()]
    for task in [*tasks, *(task for pid in workers for task in Path(f"/proc/{pid}/task").iterdir())]:
        name, _, fields = (task / "stat").read_text().partition("(")[2].rpartition(")")
        if task in tasks:
            part = "supervisor"
        elif "Compiler" in name:
            part = "jit"
        else:
            part = "gc" if name.startswith(("GC ", "VM Thread")) else "harness_and_subject"
        ticks[part] += sum(map(int, fields.split()[11:13]))
    return ticks


def search(subject: Row, cp: str, seconds: int, pin: list[str], work: Path) -> tuple[float, Counter[str]]:
    """Sequences a second, and where the time went. Leaves the sample in the work folder."""
    flags = ["--class", subject["class"], "--junit", "4", "--jobs", "1", "--sample", str(work)]
    command = [*pin, *gen_command(cp, seconds, work / "out", *flags)]
    with subprocess.Popen([*command, *source_flags(subject["jars"].split()[0])], stderr=subprocess.DEVNULL) as run:
        time.sleep(MARGIN_SECONDS)
        before = ticks_by_part(run.pid)
        time.sleep(seconds - MARGIN_SECONDS)
        spent = ticks_by_part(run.pid) - before
    stats = json.loads((work / "out/report.json").read_text())["stats"]
    return stats["sequences"] / stats["seconds"], spent


def replay(cp: str, seconds: int, pin: list[str], work: Path) -> float:
    """Sequences a second in the plain loop."""
    [sample] = work.glob("*Sample.java")
    [(name, count)] = test_classes([sample]).items()
    numbers = range(0, count, count // MOST_REPLAYED + 1)
    calls = [f"try {{ sample.sequence{number}(); }} catch (Throwable expected) {{}}" for number in numbers]
    # The JIT leaves huge methods alone, so each call gets a small one.
    steps = [" ".join(calls[at : at + 50]) for at in range(0, len(calls), 50)]
    loop = work / "Loop.java"
    loop.write_text(f"""public class Loop {{
      static final {name} sample = new {name}();
      {" ".join(f"static void step{at}() {{ {step} }}" for at, step in enumerate(steps))}
      public static void main(String[] args) {{
        long rounds = 0, start = System.nanoTime();
        for (; System.nanoTime() - start < {seconds}e9; rounds++) {{
          {" ".join(f"step{at}();" for at in range(len(steps)))}
        }}
        System.out.println(rounds * {len(calls)} * 1e9 / (System.nanoTime() - start));
      }}
    }}""")
    cp = classpath([cp, junit(), work / "classes"])
    if (built := javac([sample, loop], cp, work / "classes")).returncode:
        raise SystemExit(built.stderr[:2000])
    return float(subprocess.check_output([*pin, "java", "-ea", "-cp", cp, "Loop"], cwd=work).split()[-1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="TreeList|LRUMap|NumberUtils|Fraction|Complex", help="a regular expression")
    parser.add_argument("--seconds", type=int, default=10)
    parser.add_argument("--core", default="0")
    args = parser.parse_args()
    pin = ["taskset", "-c", args.core]
    print("class", "search/s", "loop/s", "share%", *(f"{part}%" for part in PARTS), sep="\t")
    rows = []
    for subject in table(CORPUS / "suites/subjects.tsv"):
        if not re.search(args.only, subject["class"]):
            continue
        cp = classpath(map(artifact, subject["jars"].split()))
        with tempfile.TemporaryDirectory() as work:
            ours, spent = search(subject, cp, args.seconds, pin, Path(work))
            limit = replay(cp, args.seconds, pin, Path(work))
        rows.append([ours, limit, 100 * ours / limit, *(100 * spent[part] / spent.total() for part in PARTS)])
        print(subject["class"], *(round(figure, 1) for figure in rows[-1]), sep="\t", flush=True)
    print("mean", *(round(statistics.fmean(column), 1) for column in zip(*rows, strict=True)), sep="\t")


if __name__ == "__main__":
    main()
