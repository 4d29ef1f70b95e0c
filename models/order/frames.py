"""Writes small Java classes, each with one labelled passage, from data/frames.txt and data/classes.txt."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

DATA = Path(__file__).with_name("data")
PARTICIPLES = dict(
    pair.split(":")
    for pair in """set:set read:read put:put shut:shut cut:cut split:split reset:reset cast:cast beat:beaten quit:quit
    send:sent bind:bound build:built write:written begin:begun run:run choose:chosen freeze:frozen draw:drawn show:shown
    take:taken give:given find:found leave:left hide:hidden throw:thrown lay:laid hold:held wind:wound weave:woven
    make:made tell:told sell:sold fly:flown get:got feed:fed light:lit sweep:swept deal:dealt pay:paid seek:sought
    rewind:rewound redraw:redrawn withdraw:withdrawn""".split()
)
DOUBLING = set(
    """set put shut cut split reset quit begin run get stop drop log commit submit transmit emit admit skip pop fit scan
    plan unplug enrol annul cancel transfer""".split()
)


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


def data_lines(name: str) -> list[str]:
    return [line for line in (DATA / name).read_text().splitlines() if line and not line.startswith("#")]


def read_method(text: str) -> Method:
    text, _, states = text.partition(":")
    name, _, meaning = text.partition("=")
    verb, *nouns = re.sub("([A-Z])", r" \1", name).lower().split()
    verbs, _, thing = meaning.replace("_", " ").partition("/")
    adjectives = states.replace("_", " ").split(",") if states else []
    return Method(name, (verbs or verb).split(","), thing or " ".join(nouns), adjectives)


def inflect(phrase: str, ending: str) -> str:
    verb, blank, particle = phrase.partition(" ")
    if ending == "ed" and verb in PARTICIPLES:
        return PARTICIPLES[verb] + blank + particle
    if ending != "ing" and re.search("[^aeiou]y$", verb):
        verb = verb[:-1] + ("ie" if ending == "s" else "i")
    elif ending == "s":
        verb += "e" if verb.endswith(("s", "sh", "ch", "x")) else ""
    elif verb in DOUBLING:
        verb += verb[-1]
    elif ending == "ed" or not verb.endswith("ee"):
        verb = verb.removesuffix("e")
    return verb + ending + blank + particle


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
        noun, other_noun = (re.findall("[A-Z][a-z]+", it.name)[-1].lower() for it in (subject, other))
        text = self.choose(self.padded(frame.text)).replace("\\n", "\n")
        parts = self.cast(subject, text)
        parts["P"] = self.random.choice([method for method in other.set_ups if method.states])
        states = {part: self.random.choice(it.states or [inflect(it.verbs[0], "ed")]) for part, it in parts.items()}

        def fill(text: str) -> str:
            def slot(found: re.Match[str]) -> str:
                whose = (other_noun, states["P"], other.name) if found[1] == "P" else (noun, states[found[1]])
                return self.describe(parts[found[1]], found[2], *whose)

            text = re.sub(r"\{([A-Z])\.?(\w*)}", slot, text.replace("{Noun}", subject.name))
            return text.replace("{noun}", noun).replace("{other}", other_noun)

        def summary(method: Method, noun: str) -> str:
            sentences = [self.describe(method, "does", noun, "").capitalize() + "."]
            for part in parts:
                if parts[part] is method and f"{{{part}.state}}" in text and self.random.random() < 0.7:
                    state_frame = self.choose(self.random.choice(self.state_frames))
                    sentences.append(fill(state_frame.replace("{noun}", noun).replace("{S", "{" + part)))
            return " ".join(sentences) if len(sentences) > 1 or self.random.random() < 0.9 else ""

        place, _, argument = frame.place.partition(" ")
        params = f"{other.name} item" if argument else "int value" if "@param" in text else ""
        passage = fill(text)

        def comment(opening: str, is_labelled: bool) -> str:
            return f"/** {opening}\n\f{passage}\f\n*/" if is_labelled else f"/** {opening} */"

        def members(of: Subject, noun: str) -> list[str]:
            declared = []
            for method in [*of.set_ups, *of.uses, *of.ends]:
                is_owner = method is parts.get(place)
                declaration = f"public void {method.name}({params if is_owner else ''}) {{}}"
                declared.append(f"{comment(summary(method, noun), is_owner)} {declaration}")
            return declared

        lines = [f"package {package};", comment(f"A {noun}.", place == "class"), f"public class {subject.name} {{"]
        lines += [comment("", place == "<init>"), f"public {subject.name}() {{}}", *members(subject, noun), "}"]
        if argument:
            lines += [f"class {other.name} {{", *members(other, other_noun), "}"]
        before, _, after = "\n".join(lines).split("\f")
        first = before.count("\n") + 1
        names = {part: ("0." if part == "P" else "") + method.name for part, method in parts.items()}
        rules = re.sub(r"\b[A-Z]\b", lambda found: names[found[0]], frame.rules)
        if argument and rules == "-":
            rules = f"{names['U']} unrelated {names['P']}"
        lines_of_frame = range(first, first + passage.count("\n") + 1)
        return Paraphrase(f"{package}.{subject.name}", before + passage + after, lines_of_frame, rules)
