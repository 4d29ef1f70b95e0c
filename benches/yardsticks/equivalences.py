#!/usr/bin/env python3
"""Scores the `equivalent` rules of `callmemaybe specs --all` against MeMo's expected equivalences.

The labels are lines of JSON with `jar`, `class`, `signature` and `equivalence`. MeMo's notation is not always Java, and
often has the wrong `args[...]`, so two equivalences match if they call the same methods, hold the same literals, and
either both have a condition or neither has. Only a member's own comment counts, and a member counts once.

Recall is the share of the labelled members that have a matching rule. Precision is the share of matches among the
labelled members that have any rule. The strict precision also counts each other member of those classes that has a rule
as wrong, though the labels leave out many true ones.
"""

import argparse
import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from common import Json, simple_name, source_archive, tool

Member = tuple[str, str, tuple[str, ...]]

# MeMo compares the two sides with these.
COMPARISON = re.compile(r"(methodResultID|receiverObject\w+|Arrays)\.equals(?=[(\[])|\bif(?=\s*\()|\bfor(?=\s*\()")


def member_of(label: Json) -> Member:
    name, _, params = label["signature"].removesuffix(")").partition("(")
    params = re.sub(r"<[^()]*?>+(?= |\[|\.)", "", params)
    name = "<init>" if simple_name(name) == simple_name(label["class"]) else name
    return label["class"], name, tuple(simple_name(param.split()[0]) for param in params.split(",") if param.strip())


def gist(code: str, is_conditional: bool) -> tuple[frozenset[str], frozenset[str], bool]:
    code = re.sub(r"args\[\d+\]", "", COMPARISON.sub("", code))
    calls = frozenset(re.findall(r"(\w+)\s*\(", code))
    return calls, frozenset(re.findall(r"\b(?:true|false|null|\d[\d.]*)\b", code)), is_conditional


def gist_of_label(equivalence: str) -> tuple[frozenset[str], frozenset[str], bool]:
    condition = re.match(r"if\s*\(.*?\)\s*\{|[^?]*\?(?=\s*methodResultID)", equivalence)
    return gist(equivalence[condition.end() if condition else 0 :], bool(condition))


def rules_of(jar: str, classes: set[str]) -> dict[Member, list[Json]]:
    command = [tool(), "specs", "--all", source_archive(jar), "--class", *sorted(classes)]
    found = defaultdict(list)
    for rule in json.loads(subprocess.check_output(command)):
        if rule["relation"] == "equivalent" and "inheritedFrom" not in rule:
            found[rule["class"], rule["member"], tuple(map(simple_name, rule["params"]))].append(rule)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list each member that is not right")
    args = parser.parse_args()
    labels, classes = defaultdict(list), defaultdict(set)
    for label in map(json.loads, args.labels.read_text().splitlines()):
        labels[member_of(label)].append(label["equivalence"])
        classes[label["jar"]].add(label["class"])
    rules = {member: found for jar, names in classes.items() for member, found in rules_of(jar, names).items()}

    def is_right(member: Member) -> bool:
        gists = {gist(rule["code"], rule["guard"] != "true") for rule in rules.get(member, [])}
        return any(gist_of_label(label) in gists for label in labels.get(member, []))

    right = {member for member in labels if is_right(member)}
    for member in sorted({*labels, *rules} - right) if args.verbose else []:
        verdict = "unlabelled" if member not in labels else "wrong" if member in rules else "missed"
        print(verdict, *member, labels.get(member), [rule["code"] for rule in rules.get(member, [])], sep="\t")
    shares = {"precision": rules.keys() & labels.keys(), "strict_precision": rules.keys(), "recall": labels.keys()}
    figures = {name: round(100 * len(right) / len(among), 1) for name, among in shares.items()}
    print(json.dumps({"members": len(labels), "right": len(right), "with_rules": len(rules), **figures}))


if __name__ == "__main__":
    main()
