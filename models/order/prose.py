"""Writes small Java classes, each with one labelled passage, from the made-up classes in data/prose.

There, `== Name: comment` opens a class, and `name(parameters) comment` declares a method. `-- place: rules` says whose
comment each of the lines below it stands in, and what its last passage states. `#name` names a method.
"""

import random
import re
from dataclasses import dataclass, field

from order.frames import DATA, Paraphrase, paraphrase

MENTIONS = ["{{@link {owner}#{name}}}", "{{@link {owner}#{name}()}}", "{name}()", "{{@code {name}()}}", "{name}"]


@dataclass
class Subject:
    name: str
    comment: str
    # The parameters and the comment, by name.
    methods: dict[str, tuple[str, str]] = field(default_factory=dict)
    # The place, the rules and the text.
    passages: list[tuple[str, str, str]] = field(default_factory=list)


def read() -> dict[str, Subject]:
    subjects: dict[str, Subject] = {}
    for file in sorted((DATA / "prose").glob("*.txt")):
        for block in file.read_text().split("\n\n"):
            declarations, *groups = block.removeprefix("== ").split("\n-- ")
            heading, *methods = declarations.splitlines()
            name, _, comment = heading.partition(": ")
            subject = subjects[name] = Subject(name, comment)
            for method in methods:
                name, params, comment = re.split(r"\(|\) ", method, maxsplit=2)
                subject.methods[name] = (params, comment)
            for group in groups:
                heading, *texts = group.splitlines()
                place, _, rules = heading.partition(": ")
                subject.passages += [(place, rules, text) for text in texts]
    return subjects


def write(subject: Subject, subjects: dict[str, Subject], chance: random.Random) -> list[Paraphrase]:
    """One class for each passage. What the methods' own comments say states no order."""
    used = [params.split()[0] for params, _ in subject.methods.values() if params]
    others = "".join(source(subjects[name], {}) for name in dict.fromkeys(used) if name != subject.name)
    passages = [(place, rules, f"{comment_at(subject, place)}\n\f{text}\f") for place, rules, text in subject.passages]
    passages += [(name, "-", f"\f{comment}\f") for name, (_, comment) in subject.methods.items()]
    written = []
    for number, (place, rules, comment) in enumerate(passages):
        package = f"{subject.name.lower()}{number}"
        before, text, after = f"package {package};\n{source(subject, {place: comment})}{others}".split("\f")
        text = with_mentions(text.replace("\\n", "\n"), chance)
        written.append(paraphrase(f"{package}.{subject.name}", before, text, after, rules))
    return written


def comment_at(subject: Subject, place: str) -> str:
    if place in subject.methods:
        return subject.methods[place][1]
    return subject.comment if place == "class" else "Creates an instance."


def source(subject: Subject, comments: dict[str, str]) -> str:
    def comment(place: str) -> str:
        return f"/** {comments.get(place, comment_at(subject, place))}\n*/\n"

    lines = [f"public class {subject.name} {{", f"{comment('<init>')}public {subject.name}() {{}}"]
    lines += [f"{comment(name)}public void {name}({params}) {{}}" for name, (params, _) in subject.methods.items()]
    return comment("class") + "\n".join(lines) + "\n}\n"


def with_mentions(text: str, chance: random.Random) -> str:
    def mention(found: re.Match[str]) -> str:
        form = chance.choice(MENTIONS[:2] if found[1] else MENTIONS[:-1] * 2 + MENTIONS[-1:])
        return form.format(owner=found[1] or "", name=found[2])

    return re.sub(r"#(?:(\w+)\.(?=\w))?(\w+)", mention, text)
