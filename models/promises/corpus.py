"""Turns labelled places in sources jars, and written sentences, into the model's inputs. The Rust side makes them."""

import json
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classifier.jars import sources_jar, temporary_jar

DATA = Path(__file__).resolve().parent / "data"
TAGS = {"description": "", "return": "@return", "deprecated": "@deprecated"}


@dataclass
class Passage:
    # The artifact, or the made-up class. Each is held out as a whole, or not at all.
    source: str
    # None if nobody has read it.
    label: str | None
    text: str
    pieces: list[int]
    marks: list[int]
    # What the filter sees.
    features: list[int]


def inputs(program: Path, jar: Path) -> list[Any]:
    """Runs the example `promise_inputs` of the crate `rules`."""
    return [json.loads(line) for line in subprocess.check_output([program, jar]).splitlines()]


def passage(source: str, label: str | None, found: dict[str, Any]) -> Passage:
    return Passage(source, label, found["text"], found["pieces"], found["marks"], found["features"])


def libraries(program: Path, jars: Path) -> tuple[list[Passage], list[Passage]]:
    """The labelled passages, and a sample of the others."""
    labels: dict[str, dict[str, str]] = defaultdict(dict)
    for row in (DATA / "labels.tsv").read_text().splitlines()[1:]:
        artifact, place, label = row.split("\t")
        labels[artifact][place] = label
    labelled, unlabelled = [], {}
    for artifact, places in labels.items():
        for number, found in enumerate(inputs(program, sources_jar(artifact, jars))):
            if found["id"] in places:
                labelled.append(passage(artifact, places[found["id"]], found))
            elif number % 3 == 0:
                unlabelled[found["text"]] = passage(artifact, None, found)
    return labelled, list(unlabelled.values())


def source_of(package: str, name: str, member: str, place: str, sentence: str) -> str:
    comment = f"/** {TAGS.get(place, '@' + place)} {sentence} */"
    if member == "class":
        return f"package {package};\n{comment}\npublic class {name} {{}}"
    return f"package {package};\npublic class {name} {{\n{comment}\n{member} {{}}\n}}"


def written(program: Path) -> list[Passage]:
    """Each row becomes a class. One that does not give exactly one passage is left out."""
    rows = [row.split(" | ", 4) for file in sorted(DATA.glob("written/*.tsv")) for row in file.read_text().splitlines()]
    by_row = defaultdict(list)
    sources = {
        f"p{number}.{name}": source_of(f"p{number}", name, *rest) for number, (_, name, *rest) in enumerate(rows)
    }
    with temporary_jar(sources) as jar:
        for found in inputs(program, jar):
            by_row[int(found["id"].split("/")[0][1:])].append(found)
    return [passage(rows[number][1], rows[number][0], found[0]) for number, found in by_row.items() if len(found) == 1]
