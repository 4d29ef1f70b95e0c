"""What the yardsticks share: finding jars and sources, running the product, compiling and running JUnit 4 suites."""

import csv
import glob
import os
import re
import subprocess
import sys
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

CORPUS = Path(__file__).resolve().parents[2] / "corpus"
CACHE = Path(os.environ.get("YARDSTICK_CACHE", Path.home() / ".cache/callmemaybe-yardsticks"))
TOOL = os.environ.get("CALLMEMAYBE", "target/release/callmemaybe")
OFFLINE = bool(os.environ.get("YARDSTICK_OFFLINE"))
DEBIAN_REPO = Path("/usr/share/maven-repo")
# The two libraries are in the subjects' versions.
PIT = [
    "org.pitest:pitest:1.22.1",
    "org.pitest:pitest-entry:1.22.1",
    "org.pitest:pitest-command-line:1.22.1",
    "org.apache.commons:commons-text:1.10.0",
    "org.apache.commons:commons-lang3:3.12.0",
]

# A row of a table in the corpus, and an object in the tool's JSON.
Row = dict[str, str]
Json = dict[str, Any]


class Unavailable(Exception):
    """An artifact that this machine cannot get."""


def artifact(coordinate: str, classifier: str = "") -> Path:
    """The jar for group:artifact:version, from the cache, Maven Central or Debian's Maven repository."""
    group, name, version = coordinate.split(":")
    file = f"{name}-{version}{'-' + classifier if classifier else ''}.jar"
    cached = CACHE / "jars" / file
    refusal = ""
    if not cached.exists() and not OFFLINE:
        full = f"{coordinate}:jar:{classifier}" if classifier else coordinate
        refusal = subprocess.run(
            ["mvn", "-q", "-B", "dependency:copy", f"-Dartifact={full}", f"-DoutputDirectory={cached.parent}"],
            capture_output=True,
            text=True,
            cwd=Path.home(),
        ).stdout.partition("\n")[0]
    for path in (cached, DEBIAN_REPO.joinpath(*group.split("."), name, version, file)):
        if path.exists():
            return path
    raise Unavailable(f"cannot get {file}; put it in {cached.parent}. {refusal}")


def source_archive(name: str) -> str:
    """The sources of a library, by its coordinate, or of a JDK, by a name such as `jdk8`."""
    if not name.startswith("jdk"):
        return str(artifact(name, "sources"))
    variable = f"{name.upper()}_SRC"
    for path in [os.environ.get(variable, ""), *glob.glob(f"/usr/lib/jvm/*-{name[3:]}-*/lib/src.zip")]:
        if os.path.exists(path):
            return path
    raise Unavailable(f"set {variable} to that JDK's src.zip")


def source_flags(coordinate: str) -> list[str]:
    """`--source` for a library. Only an offline run may go without its Javadoc."""
    try:
        return ["--source", str(artifact(coordinate, "sources"))]
    except Unavailable as missing:
        if not OFFLINE:
            sys.exit(str(missing))
        print(f"no Javadoc: {missing}", file=sys.stderr)
        return []


def junit() -> str:
    return classpath([artifact("junit:junit:4.13.2"), artifact("org.hamcrest:hamcrest:2.2")])


def classpath(entries: Iterable[str | Path]) -> str:
    return os.pathsep.join(map(str, entries))


def table(path: Path) -> list[Row]:
    header, *rows = [line.split("\t") for line in path.read_text().splitlines() if line.strip()]
    return [dict(zip(header, row, strict=False)) for row in rows]


def tool() -> str:
    if not os.path.exists(TOOL):
        sys.exit(f"{TOOL} not found: build it, or set CALLMEMAYBE")
    return os.path.abspath(TOOL)


def gen_command(cp: str | Path, seconds: int, out: Path, *flags: str) -> list[str]:
    return [tool(), "gen", "--classpath", str(cp), "--time-limit", str(seconds), "--out", str(out), *flags]


def simple_name(type_name: str) -> str:
    erased = re.sub(r"<.*>", "", type_name).replace("...", "[]")
    return re.split(r"[.$]", erased)[-1]


def javac(sources: Iterable[Path], cp: str, out: Path, *flags: str) -> subprocess.CompletedProcess[str]:
    out.mkdir(parents=True, exist_ok=True)
    return subprocess.run(
        [
            "javac",
            "-J-Xmx4g",
            "-J-XX:TieredStopAtLevel=1",
            "-g",
            "-nowarn",
            "-proc:none",
            "-encoding",
            "UTF-8",
            *flags,
            "-cp",
            cp,
            "-d",
            str(out),
            *map(str, sources),
        ],
        capture_output=True,
        text=True,
    )


def test_classes(sources: Iterable[Path]) -> dict[str, int]:
    """Binary name to number of tests, for each source file that holds tests."""
    found = {}
    for source in sources:
        text = source.read_text(errors="replace")
        if count := len(re.findall(r"^\s*@(?:org\.junit\.)?Test\b", text, re.M)):
            package = re.search(r"^package\s+([\w.]+);", text, re.M)
            found[f"{package[1]}.{source.stem}" if package else source.stem] = count
    return found


def run_junit(classes: dict[str, int], cp: str, cwd: Path, *jvm: str, timeout: int = 300) -> int | None:
    """The number of failing tests, or None when the run died, hung or skipped tests."""
    try:
        done = subprocess.run(
            ["java", "-ea", *jvm, "-cp", cp, "org.junit.runner.JUnitCore", *classes],
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout,
        )
    except subprocess.TimeoutExpired:
        return None
    summary = re.findall(r"^(?:OK \(|Tests run: )(\d+)(?:,\s+Failures: (\d+))?", done.stdout, re.M)
    return int(summary[-1][1] or 0) if summary and int(summary[-1][0]) >= sum(classes.values()) else None


def mutant_statuses(targets: list[str], jar: Path, cp: str, tests: Iterable[str], work: Path, *flags: str) -> list[str]:
    """What PIT says of each mutant of these classes of the jar, and of those nested in them."""
    subject = work / "subject"
    zipfile.ZipFile(jar).extractall(subject)
    options = {
        "reportDir": work / "pit",
        "targetClasses": ",".join(f"{name},{name}$*" for name in targets),
        "targetTests": ",".join(tests),
        "sourceDirs": work,
        "mutableCodePaths": subject,
        "outputFormats": "CSV",
    }
    main = "org.pitest.mutationtest.commandline.MutationCoverageReport"
    command = ["java", "-cp", classpath([subject, cp, *map(artifact, PIT)]), main, *flags]
    command += [f"--{key}={value}" for key, value in options.items()]
    done = subprocess.run(command, cwd=work, capture_output=True, text=True, errors="replace", timeout=3600)
    rows = [row for path in (work / "pit").rglob("mutations.csv") for row in csv.reader(path.open())]
    if done.returncode or not rows:
        sys.exit(f"PIT gave no result for {', '.join(targets)}:\n{done.stderr[-2000:]}")
    return [row[5] for row in rows]


class JaCoCo:
    """Records a JUnit run's coverage in a work folder, and reads it back."""

    def __init__(self) -> None:
        try:
            self.agent = artifact("org.jacoco:org.jacoco.agent:0.8.13", "runtime")
            jars = [artifact("org.jacoco:org.jacoco.core:0.8.13")]
            jars += [artifact(f"org.ow2.asm:{name}:9.8") for name in ("asm", "asm-commons", "asm-tree")]
        except Unavailable:  # Debian's libjacoco-java
            self.agent = Path(zipfile.ZipFile("/usr/share/java/org.jacoco.agent.jar").extract("jacocoagent.jar", CACHE))
            jars = [Path("/usr/share/java/org.jacoco.core.jar"), Path("/usr/share/java/asm-all.jar")]
        built = javac([Path(__file__).with_name("Coverage.java")], classpath(jars), CACHE / "classes")
        if built.returncode:
            sys.exit(built.stderr)
        self.reader = classpath([*jars, CACHE / "classes"])

    def flag(self, work: Path, name: str) -> str:
        return f"-javaagent:{self.agent}=destfile={work}/jacoco.exec,includes={name}*"

    def coverage(self, work: Path, classes: Path, name: str) -> tuple[int, int, set[str]]:
        """Covered branches, all branches, and the methods that ran, of a class and its nested classes."""
        command = ["java", "-cp", self.reader, "Coverage", str(work / "jacoco.exec"), str(classes), name]
        covered, total, *methods = subprocess.check_output(command, encoding="utf-8").split()
        return int(covered), int(total), set(methods)
