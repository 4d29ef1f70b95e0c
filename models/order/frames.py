"""Writes small Java classes, each with one labelled passage, from data/frames.txt and data/classes.txt."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from order.verbs import inflect

DATA = Path(__file__).with_name("data")


@dataclass(frozen=True)
class Method:
    name: str
    verbs: list[str]
    thing: str
    states: list[str]


@dataclass(frozen=True)
class Subject:
    name: str
    set_ups: list[Method]
    uses: list[Method]
    ends: list[Method]

    def noun(self) -> str:
        words: list[str] = re.findall("[A-Z][a-z]+", self.name)
        return words[-1].lower()

    def has_states(self) -> bool:
        return all(any(method.states for method in group) for group in (self.set_ups, self.ends))


@dataclass(frozen=True)
class Frame:
    place: str
    rules: str
    text: str


@dataclass(frozen=True)
class Paraphrase:
    name: str
    source: str
    # The lines of the frame's text.
    lines: range
    rules: str


def paraphrase(name: str, before: str, text: str, after: str, rules: str) -> Paraphrase:
    """The class whose source is the labelled text with what stands around it."""
    first = before.count("\n") + 1
    return Paraphrase(name, before + text + after, range(first, first + text.count("\n") + 1), rules)


def data_lines(name: str) -> list[str]:
    return [line for line in (DATA / name).read_text().splitlines() if line and not line.startswith("#")]


def read_method(text: str) -> Method:
    text, _, states = text.partition(":")
    name, _, meaning = text.partition("=")
    verb, *nouns = re.sub("([A-Z])", r" \1", name).lower().split()
    verbs, _, thing = meaning.replace("_", " ").partition("/")
    adjectives = states.replace("_", " ").split(",") if states else []
    return Method(name, (verbs or verb).split(","), thing or " ".join(nouns), adjectives)


class Writer:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.subjects = []
        for line in data_lines("classes.txt"):
            name, *groups = line.split(" | ")
            self.subjects.append(Subject(name, *([read_method(text) for text in group.split()] for group in groups)))
        self.choices: dict[str, str] = {}
        frames, place, rules = [], "", ""
        for line in data_lines("frames.txt"):
            if definition := re.fullmatch(r"\$(\w+) = (.*)", line):
                self.choices[definition[1]] = definition[2]
            elif line.startswith("== "):
                place, _, rules = line[3:].partition(": ")
            else:
                frames.append(Frame(place, rules, line))
        self.state_frames = [frame.text for frame in frames if frame.place == "state"]
        self.frames = [frame for frame in frames if frame.place != "state"]

    def choose(self, text: str) -> str:
        names = "|".join(sorted(self.choices, key=len, reverse=True))
        text = re.sub(rf"\$({names})", lambda found: f"[{self.choices[found[1]]}]", text)
        while found := re.search(r"\[([^][]*)]", text):
            text = text[: found.start()] + self.random.choice(found[1].split("|")) + text[found.end() :]
        return text

    def padded(self, text: str) -> str:
        if not text.endswith(".") or ". " in text or self.random.random() < 0.7:
            return text
        return self.random.choice([f"$opening {text}", f"{text[:-1]}$closing."])

    def cast(self, subject: Subject, text: str) -> dict[str, Method]:
        """Gives the parts to methods. Where all are named, any method may play any part, so that wording decides."""
        shuffled = (self.random.sample(group, len(group)) for group in (subject.set_ups, subject.uses, subject.ends))
        set_ups, uses, ends = shuffled
        for part, group in (("S", set_ups), ("E", ends)):
            if f"{{{part}.state}}" in text:
                group.sort(key=lambda method: not method.states)
        methods = [*set_ups[:2], *uses[:2], ends[0]]
        if not re.search(r"\{[A-Z]\.(?!name)", text) and self.random.random() < 0.3:
            self.random.shuffle(methods)
        return dict(zip("STUVE", methods, strict=True))

    def describe(self, method: Method, form: str, noun: str, state: str, owner: str = "") -> str:
        verb = self.random.choice(method.verbs)
        is_itself = method.thing == "it"
        thing = self.choose(f"[the|the|this] {noun}") if is_itself else f"the {method.thing}"
        has, is_ = ("have", "are") if re.search("[^su]s$", thing) else ("has", "is")
        verbed = inflect(verb, "ed")
        none = "" if is_itself else f"|no {method.thing} {has} been {verbed}"
        name = method.name
        return self.choose(
            {
                "": f"[{{@link {owner}#{name}}}|{{@link {owner}#{name}()}}|{{@code {name}}}|{name}()"
                f"|{{@link {owner}#{name}()}}|[the {{@code {name}}} method|the {name} method|{name}]]",
                "name": name,
                "do": f"{verb} {thing}",
                "does": f"{inflect(verb, 's')} {thing}",
                "doing": f"{inflect(verb, 'ing')} {thing}",
                "ing": inflect(verb, "ing"),
                "done": f"{thing} [{has} been|{has} been|{is_}] {verbed}",
                "undone": f"[{thing} [{has} not been|{is_} not|{has} not yet been|{has} never been] {verbed}{none}]",
                "thing": thing,
                "bare": noun if is_itself else method.thing,
                "verbed": verbed,
                "state": state,
            }[form]
        )

    def write(self, frame: Frame, package: str) -> Paraphrase:
        subject, other = self.random.sample([it for it in self.subjects if it.has_states()], 2)
        if ".state}" not in frame.text and "argument" not in frame.place:
            subject = self.random.choice(self.subjects)
        return Draft(self, frame, subject, other).finish(package)


class Draft:
    """One frame, with a class and its methods chosen for it. `other` is the class of an argument."""

    def __init__(self, writer: Writer, frame: Frame, subject: Subject, other: Subject) -> None:
        self.writer, self.frame, self.subject, self.other = writer, frame, subject, other
        self.place, _, self.argument = frame.place.partition(" ")
        self.text = writer.choose(writer.padded(frame.text)).replace("\\n", "\n")
        self.parts = writer.cast(subject, self.text)
        self.parts["P"] = writer.random.choice([method for method in other.set_ups if method.states])
        self.states = {
            part: writer.random.choice(it.states or [inflect(it.verbs[0], "ed")]) for part, it in self.parts.items()
        }
        self.passage = self.fill(self.text)

    def fill(self, text: str) -> str:
        def slot(found: re.Match[str]) -> str:
            part, form = found.groups()
            noun, owner = (self.other.noun(), self.other.name) if part == "P" else (self.subject.noun(), "")
            return self.writer.describe(self.parts[part], form, noun, self.states[part], owner)

        text = re.sub(r"\{([A-Z])\.?(\w*)}", slot, text.replace("{Noun}", self.subject.name))
        return text.replace("{noun}", self.subject.noun()).replace("{other}", self.other.noun())

    def summary(self, method: Method, noun: str) -> str:
        writer = self.writer
        sentences = [writer.describe(method, "does", noun, "").capitalize() + "."]
        for part, player in self.parts.items():
            if player is method and f"{{{part}.state}}" in self.text and writer.random.random() < 0.7:
                state_frame = writer.choose(writer.random.choice(writer.state_frames))
                sentences.append(self.fill(state_frame.replace("{noun}", noun).replace("{S", "{" + part)))
        return " ".join(sentences) if len(sentences) > 1 or writer.random.random() < 0.9 else ""

    def comment(self, opening: str, is_labelled: bool) -> str:
        """Form feeds stand around the passage."""
        return f"/** {opening}\n\f{self.passage}\f\n*/" if is_labelled else f"/** {opening} */"

    def parameters(self) -> str:
        if self.argument:
            return f"{self.other.name} item"
        return "int value" if "@param" in self.text else ""

    def members(self, of: Subject) -> list[str]:
        declared = []
        for method in [*of.set_ups, *of.uses, *of.ends]:
            is_owner = method is self.parts.get(self.place)
            declaration = f"public void {method.name}({self.parameters() if is_owner else ''}) {{}}"
            declared.append(f"{self.comment(self.summary(method, of.noun()), is_owner)} {declaration}")
        return declared

    def rules(self) -> str:
        names = {part: ("0." if part == "P" else "") + method.name for part, method in self.parts.items()}
        if self.argument and self.frame.rules == "-":
            return f"{names['U']} unrelated {names['P']}"
        return re.sub(r"\b[A-Z]\b", lambda found: names[found[0]], self.frame.rules)

    def finish(self, package: str) -> Paraphrase:
        name = self.subject.name
        lines = [
            f"package {package};",
            self.comment(f"A {self.subject.noun()}.", self.place == "class"),
            f"public class {name} {{",
            self.comment("", self.place == "<init>"),
            f"public {name}() {{}}",
            *self.members(self.subject),
            "}",
        ]
        if self.argument:
            lines += [f"class {self.other.name} {{", *self.members(self.other), "}"]
        before, text, after = "\n".join(lines).split("\f")
        return paraphrase(f"{package}.{name}", before, text, after, self.rules())
