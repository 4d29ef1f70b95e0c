#!/usr/bin/env python3
"""Prints the CPU time and peak memory of each reader, at a large everyday size and at ten times that, under a cap."""

import argparse
import json
import os
import resource
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from common import tool

SUBJECT = "public class Doc { public Doc add(int n) { return this; } public int size(String s) { return s.length(); } }"
CODE = ["--classpath", "classes", "--out", "out"]


def comments(size: int) -> list[str]:
    doc = "/** Must not be called before {@link #open}.\n@param n must not be negative\n@throws Error if closed */"
    members = "".join(f"{doc} public void put{index}(int n) {{}}\n" for index in range(size))
    Path("Large.java").write_text(f"class Large {{ void open() {{}} {members} }}")
    return ["specs", "Large.java", "--all"]


def audit(bodies: list[str]) -> list[str]:
    methods = "".join(f"@Test public void t{index}() {{ {body} }}\n" for index, body in enumerate(bodies))
    imports = "import org.junit.Test; import static org.junit.Assert.*;"
    Path("DocTest.java").write_text(f"{imports} public class DocTest {{ {methods} }}")
    return ["audit", "DocTest.java", "--jobs", "1", *CODE]


def tests(size: int) -> list[str]:
    return audit(["Doc doc = new Doc();" + 'assertEquals(3, doc.size("abc"));\n' * 20] * size)


def chain(size: int) -> list[str]:
    return audit(["new Doc()" + ".add(1)" * size + ";"])


def literals(size: int) -> list[str]:
    return audit(['new Doc().size(""' + ' + "a line"' * size + ");"])


def trace(size: int) -> list[str]:
    lines: list[dict[str, object]] = [{"format": 1, "javaHome": ""}]
    for index in range(size):
        receiver = {"@type": "Doc", "@id": index + 2, "fields": {}}
        call = {"call": "Doc#size(Ljava/lang/String;)I", "thread": 1, "depth": 0, "receiver": receiver}
        lines.append({**call, "start": 2 * index, "end": 2 * index + 1, "arguments": [f"{index:09}"], "result": 9})
    Path("trace.jsonl").write_text("".join(json.dumps({"jvm": "a", **line}) + "\n" for line in lines))
    return ["record", "--trace", "trace.jsonl", *CODE]


def rules(size: int) -> list[str]:
    rule = {"mustFollow": "open()", "comment": "Open it first."}
    every = [{"operationSignature": f"C{index // 10}.m{index}()", **rule} for index in range(size)]
    Path("rules.json").write_text(json.dumps(every))
    return ["gen", "--specs", "rules.json", "--sequences", "20", "--jobs", "1", *CODE]


SIZES: dict[Callable[[int], list[str]], int] = {
    comments: 500,
    tests: 500,
    chain: 300,
    literals: 3000,
    trace: 2000,
    rules: 10_000,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cap", type=int, default=3000, help="MB of data for each process, the JVMs too")
    cap = parser.parse_args().cap << 20
    program = tool()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("Doc.java").write_text(SUBJECT)
        subprocess.run(["javac", "-d", "classes", "Doc.java"], check=True)
        resource.setrlimit(resource.RLIMIT_DATA, (cap, cap))
        for reader, usual in SIZES.items():
            for size in (usual, 10 * usual):
                child = subprocess.Popen([program, *reader(size)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
                _, status, usage = os.wait4(child.pid, 0)
                cost = f"{usage.ru_utime + usage.ru_stime:.1f} s\t{usage.ru_maxrss >> 10} MB"
                print(f"{reader.__name__}\t{size}\t{cost}\tstatus {os.waitstatus_to_exitcode(status)}", flush=True)


if __name__ == "__main__":
    main()
