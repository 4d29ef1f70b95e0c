"""From the rules that label a passage to the scores that the model should give for a pair of methods."""

from dataclasses import dataclass

# Each has one score for each direction, in the order of `Label` in crates/rules/src/translate/relations.
DIRECTED = ["after", "before", "then", "without", "despite", "precedes"]
DEMANDS = ["after", "before", "then", "once"]
# The directed scores, and then: once, repeatable, any order at all.
COUNT = 2 * len(DIRECTED) + 3
# The target for a rule on which a careful reader could go either way.
UNSURE = 0.55


@dataclass(frozen=True)
class Rule:
    subject: str
    relation: str
    other: str
    target: float


def parse(text: str) -> list[Rule]:
    """Reads `remove after next|previous; remove once ?`. A dash is no rule."""
    rules = []
    for part in [] if text == "-" else text.split("; "):
        target = UNSURE if part.endswith(" ?") else 1.0
        subjects, relation, others = [*part.removesuffix(" ?").split(" "), "*"][:3]
        if relation == "last":
            subjects, relation, others = "*", "before", subjects
        if relation not in [*DIRECTED, "once", "repeatable"]:
            raise ValueError(f"unknown relation in `{part}`")
        rules += [Rule(one, relation, other, target) for one in subjects.split("|") for other in others.split("|")]
    return rules


def targets(rules: list[Rule], first: str, second: str) -> list[float]:
    def target(subject: str, relation: str, other: str) -> float:
        if relation == "precedes":
            reasons = [(other, "after", subject), (subject, "before", other), (subject, "then", other)]
            return max(target(*reason) for reason in reasons)
        fitting = (rule for rule in rules if (rule.subject, rule.relation, rule.other) == (subject, relation, other))
        return max((rule.target for rule in fitting), default=0.0)

    scores = []
    for relation in DIRECTED:
        scores += [target(first, relation, second), target(second, relation, first)]
    return [*scores, target(first, "once", second), target(first, "repeatable", second), any_order(rules)]


def any_order(rules: list[Rule]) -> float:
    return max((rule.target for rule in rules if rule.relation in DEMANDS), default=0.0)


def is_covered_by_wildcard(rules: list[Rule], first: str, second: str) -> bool:
    """What is said of any other method is neither said nor denied of one in particular."""
    general = [rule for rule in rules if rule.relation not in ("once", "repeatable")]
    wild = {name for rule in general if "*" in (rule.subject, rule.other) for name in (rule.subject, rule.other)}
    return "*" not in (first, second) and bool(wild & {first, second})
