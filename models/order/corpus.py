"""Turns labelled places in sources jars, and paraphrases, into the model's inputs. The Rust side makes the inputs."""

import json
import random
import re
import subprocess
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from classifier.jars import temporary_jar
from order import labels
from order.frames import DATA, Paraphrase

# A sentence with none of these is taken to state no order, without a label.
SUGGESTIVE = re.compile(
    r"\b(must|should|only|can|cannot|may|need|requir|before|after|until|once|prior|first|already|yet|again|subsequent"
    r"|further|longer|previous|follow|unless|without|default|optional|not|no|never|been|clos|call|invok|assum|state)",
    re.IGNORECASE,
)

Request = tuple[str, dict[str, list[list[str]]]]


@dataclass
class Passage:
    text: str
    rules: list[labels.Rule]
    # What the filter sees.
    features: list[int]
    # As the Rust side gives them: the pair with which a passage is read first, and then the others.
    pairs: list[dict[str, Any]]


@dataclass
class Library:
    labelled: list[Passage]
    plain: list[Passage]
    # The filter's features of all passages without a label.
    unlabelled: list[list[int]]


class Inputs:
    """Runs the example `order_inputs` of the crate `rules`."""

    def __init__(self, program: Path) -> None:
        self.program = program

    def of(self, jar: Path, requests: list[Request]) -> list[Any]:
        lines = "".join(json.dumps(request) + "\n" for request in requests)
        output = subprocess.check_output([self.program, jar], input=lines, text=True)
        return [json.loads(line) for line in output.splitlines()]


def wanted_pairs(rules: list[labels.Rule]) -> list[list[str]]:
    return [[rule.subject, rule.other] for rule in rules if rule.other != labels.UNKNOWN]


def read_labels() -> dict[str, dict[str, dict[str, list[labels.Rule]]]]:
    """By artifact, class and line."""
    found: dict[str, dict[str, dict[str, list[labels.Rule]]]] = defaultdict(lambda: defaultdict(dict))
    for row in (DATA / "labels.tsv").read_text().splitlines()[1:]:
        artifact, file, line, rules = row.split("\t")
        found[artifact][file.removesuffix(".java").replace("/", ".")][line] = labels.parse(rules)
    return found


def library(inputs: Inputs, jar: Path, classes: dict[str, dict[str, list[labels.Rule]]]) -> Library:
    chance = random.Random(jar.name)
    requests: list[Request] = []
    for (name, lines), listing in zip(classes.items(), inputs.of(jar, [(name, {}) for name in classes]), strict=True):
        plain = [
            it["id"] for it in listing["passages"] if it["form"] == "Sentence" and not SUGGESTIVE.search(it["text"])
        ]
        wanted: dict[str, list[list[str]]] = {line: [] for line in chance.sample(plain, min(3, len(plain)))}
        requests.append((name, wanted | {line: wanted_pairs(rules) for line, rules in lines.items()}))
    found = Library([], [], [])
    for lines, answer in zip(classes.values(), inputs.of(jar, requests), strict=True):
        for it in answer["passages"]:
            passage = Passage(it["text"], lines.get(it["id"], []), it["features"], it["pairs"])
            if it["id"] in lines:
                found.labelled.append(passage)
                continue
            found.unlabelled.append(passage.features)
            if passage.pairs:
                found.plain.append(passage)
    return found


def paraphrases(inputs: Inputs, written: list[Paraphrase]) -> list[Passage]:
    """The labelled passage of each class."""
    passages = []
    # A class is looked up by its file's name, and few names recur here, so the jars are kept small.
    for start in range(0, len(written), 200):
        batch = written[start : start + 200]
        with temporary_jar({it.name: it.source for it in batch}) as jar:
            requests: list[Request] = []
            for it, listing in zip(batch, inputs.of(jar, [(it.name, {}) for it in batch]), strict=True):
                ids = [each["id"] for each in listing["passages"] if int(each["id"].split(".")[0]) in it.lines]
                requests.append((it.name, {ids[-1]: wanted_pairs(labels.parse(it.rules))}))
            for it, answer in zip(batch, inputs.of(jar, requests), strict=True):
                [found] = [each for each in answer["passages"] if each["pairs"]]
                passages.append(Passage(found["text"], labels.parse(it.rules), found["features"], found["pairs"]))
    return passages
