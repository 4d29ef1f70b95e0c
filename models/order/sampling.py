"""Chooses what the model is shown next. A step costs the same for any example, so those that it gets wrong come oftener."""

import random

from classifier.training import Example
from order import labels
from order.corpus import Passage


class Pairs:
    """The examples of one passage."""

    def __init__(self, passage: Passage) -> None:
        self.has_rules = bool(passage.rules)
        self.related: list[Example] = []
        self.unrelated: list[Example] = []
        self.first: list[Example] = []
        for position, pair in enumerate(passage.pairs):
            targets = labels.targets(passage.rules, *pair["names"])
            prior = 1.5 if all(pair["are_named"]) else 1 / (position + 1) ** 0.5
            example = Example(pair["pieces"], pair["marks"], targets, prior)
            if position == 0:
                self.first.append(example)
            elif max(targets[: labels.OF_PAIR]) > 0 or not pair["is_proposed"]:
                self.related.append(example)
            else:
                self.unrelated.append(example)

    def all(self) -> list[Example]:
        return self.first + self.related + self.unrelated

    def draw(self, chance: random.Random) -> list[Example]:
        related = chance.sample(self.related, min(3, len(self.related)))
        drawn = [it for it in related if chance.random() < 0.5 + 3 * it.error]
        drawn += [it for it in self.first if chance.random() < 0.1 + 0.2 * self.has_rules + 2 * it.error]
        unrelated = sorted(self.unrelated, key=lambda it: chance.expovariate(it.prior * (0.03 + it.error)))
        # Where a passage has no rule and the model knows it, its other pairs teach little.
        share = 0.8 if self.has_rules else 0.1 + self.first[0].error
        return drawn + [it for it in unrelated[: 1 + self.has_rules] if chance.random() < share]
