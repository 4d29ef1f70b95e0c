"""From the rules that label a passage to the scores that the model should give for a pair of methods."""

from dataclasses import dataclass

# Each has one score for each direction, in the order of `Label` in crates/rules/src/translate/relations.
DIRECTED = ["after", "before", "then", "without", "despite", "precedes"]
DEMANDS = ["after", "before", "then", "once"]
# The scores of a pair: the directed ones, once and repeatable.
OF_PAIR = 2 * len(DIRECTED) + 2
# After them: any order at all, and the first three relations between the first method and some call, in each direction.
COUNT = OF_PAIR + 1 + 6
# Stands for a call that the passage needs or forbids, where the label does not say which.
UNKNOWN = "_"
# The target for a score from which nothing is learnt.
IGNORED = -1.0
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
        # Nothing proposes an argument's method, so `unrelated` is there to ask for the pair.
        if relation not in [*DIRECTED, "once", "repeatable", "unrelated"]:
            raise ValueError(f"unknown relation in `{part}`")
        rules += [Rule(one, relation, other, target) for one in subjects.split("|") for other in others.split("|")]
    return rules


def targets(rules: list[Rule], first: str, second: str) -> list[float]:
    def target(subject: str, relation: str, other: str) -> float:
        if relation == "precedes":
            reasons = [
                target(other, "after", subject),
                target(subject, "before", other),
                target(subject, "then", other),
            ]
            return max(reasons) or min(reasons)
        stated = [rule for rule in rules if rule.relation == relation]
        if exact := [rule.target for rule in stated if (rule.subject, rule.other) == (subject, other)]:
            return max(exact)
        # What is said of any method, or of some method, is neither said nor denied of one in particular.
        is_open = any(covers(rule.subject, subject) and covers(rule.other, other) for rule in stated)
        return IGNORED if is_open and relation in DIRECTED else 0.0

    scores = []
    for relation in DIRECTED:
        scores += [target(first, relation, second), target(second, relation, first)]
    scores += [target(first, "once", second), target(first, "repeatable", second), any_order(rules)]
    for relation in DEMANDS[:3]:
        stated = [rule for rule in rules if rule.relation == relation and first != "*"]
        scores.append(max((rule.target for rule in stated if rule.subject == first), default=0.0))
        scores.append(max((rule.target for rule in stated if rule.other == first), default=0.0))
    return scores


def covers(labelled: str, name: str) -> bool:
    return labelled == name or labelled in ("*", UNKNOWN) and name not in ("*", "<init>")


def any_order(rules: list[Rule]) -> float:
    return max((rule.target for rule in rules if rule.relation in DEMANDS), default=0.0)
