#!/usr/bin/env python3
"""Scores `callmemaybe specs` against a folder of labels (format in corpus/javadoc/README.md).

Labels that carry parameter types, as those of CallMeMaybe's paper do, are scored its way: one verdict for each member, from its
description alone. Other labels are scored by distinct constraint. "a before b", "a then b" and "b after a" count as the same.
JDK sources come from JDK8_SRC (the src.zip of conda-forge's openjdk=8) and JDK25_SRC. A source that cannot be had is an error,
unless --skip-missing leaves its classes out.
"""

import argparse
import json
import statistics
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Collection
from pathlib import Path

from common import CORPUS, Json, Unavailable, simple_name, source_archive, table, tool

# "order" with the earlier and the later call, or another relation with its member and observer.
Edge = tuple[str, str, str]
MemberKey = tuple[str, str, tuple[str, ...]]
Show = Callable[..., None]


def edges(row: Json) -> set[Edge]:
    member, relation = row["member"], row["relation"]
    if relation in ("before", "then"):
        return {("order", member, other) for other in row["other"]}
    if relation == "after":
        return {("order", other, member) for other in row["other"]}
    return {(relation, member, other) for other in row["other"] or [""]}


def accepts(labelled: Collection[Edge], edge: Edge) -> bool:
    """A `*` in a label stands for any method; a `*` from the tool matches only a `*`."""
    return any(all(want in ("*", got) for want, got in zip(label, edge, strict=True)) for label in labelled)


def restates(labelled: Collection[Edge], edge: Edge) -> bool:
    """ "close is last" and "x before close" say nearly the same, so neither is held against the other."""
    kind, first, second = edge
    if kind == "last":
        return any(label[0] == "order" and label[2] == first for label in labelled)
    return kind == "order" and ("last", second, "") in labelled


def member_key(row: Json) -> MemberKey:
    return row["class"], row["member"], tuple(map(simple_name, row["params"]))


def ratio(part: int, whole: int) -> float:
    return round(100 * part / whole, 1) if whole else 0.0


def score_members(labels: list[Json], also_true: list[Json], found: list[Json], show: Show) -> Json:
    wanted = {member_key(row): edges(row) for row in labels}
    allowed: defaultdict[MemberKey, set[Edge]] = defaultdict(set)
    got: defaultdict[MemberKey, set[Edge]] = defaultdict(set)
    for row in also_true:
        allowed[member_key(row)] |= edges(row)
    for row in found:
        if row["origin"] == "description":
            got[member_key(row)] |= edges(row)
    count: Counter[str] = Counter()
    for key in sorted(wanted.keys() | got.keys()):
        right = [edge for edge in got[key] if accepts(wanted.get(key, ()), edge)]
        stray = [edge for edge in got[key] if edge not in right and not accepts(allowed[key], edge)]
        if key in wanted:
            verdict = "wrong" if stray else "correct" if right else "missing"
        else:
            verdict = "spurious" if stray else "also_true"
        count[verdict] += 1
        if verdict not in ("correct", "also_true"):
            show(verdict, *key, "wanted", wanted.get(key), "got", got[key])
    errors = count["wrong"] + count["spurious"]
    return {
        "precision": ratio(count["correct"], count["correct"] + errors),
        "recall": ratio(count["correct"], len(wanted)),
        "strict_precision": ratio(count["correct"], count["correct"] + errors + count["also_true"]),
        **count,
    }


def score_constraints(labels: list[Json], found: list[Json], show: Show) -> Json:
    count: Counter[str] = Counter()
    recalls = []
    for name in sorted({row["class"] for row in labels + found}):
        rows = [row for row in labels if row["class"] == name]
        labelled = set().union(*map(edges, rows))
        sure = {frozenset(edges(row)) for row in rows if row["sure"]}
        got = set().union(*(edges(row) for row in found if row["class"] == name and row["access"] != "package"))
        missing = [item for item in sure if not any(accepts(item, edge) for edge in got)]
        wrong = [edge for edge in got if not accepts(labelled, edge) and not restates(labelled, edge)]
        count.update(correct=len(sure) - len(missing), missing=len(missing), wrong=len(wrong))
        if sure:
            recalls.append(100 - ratio(len(missing), len(sure)))
        for item in missing:
            show("missing", name, *item)
        for edge in wrong:
            show("wrong", name, edge)
    return {
        "precision": ratio(count["correct"], count["correct"] + count["wrong"]),
        "recall": ratio(count["correct"], count["correct"] + count["missing"]),
        "recall_by_class": round(statistics.mean(recalls), 1),
        **count,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, nargs="?", default=CORPUS / "javadoc")
    parser.add_argument("--part", choices=["development", "held-out"], help="only these classes")
    parser.add_argument("--skip-missing", action="store_true")
    parser.add_argument("-v", "--verbose", action="store_true", help="list every miss")
    args = parser.parse_args()
    by_source = defaultdict(list)
    for row in table(args.labels / "classes.tsv"):
        if args.part in (None, row.get("part")):
            by_source[row["source"]].append(row["class"])
    found, scored, skipped = [], set(), []
    for source, classes in by_source.items():
        try:
            command = [tool(), "specs", source_archive(source), *(f"--class={name}" for name in classes)]
        except Unavailable as missing:
            if not args.skip_missing:
                sys.exit(str(missing))
            skipped.append(source)
            continue
        scored.update(classes)
        found += [
            row
            for row in json.loads(subprocess.check_output(command, timeout=900))
            if row["class"] in classes and not row.get("inheritedFrom")
        ]

    def read(name: str) -> list[Json]:
        return [row for row in map(json.loads, (args.labels / name).read_text().splitlines()) if row["class"] in scored]

    show: Show = print if args.verbose else lambda *_: None
    labels = read("labels.jsonl")
    if not labels:
        sys.exit("no source could be had")
    by_member = "params" in labels[0]
    score = (
        score_members(labels, read("also-true.jsonl"), found, show)
        if by_member
        else score_constraints(labels, found, show)
    )
    print(json.dumps(score | {"skipped": skipped}))


if __name__ == "__main__":
    main()
