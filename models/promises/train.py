"""Trains the promise model and its filter, and writes promises.safetensors."""

import random
import zlib
from collections.abc import Iterator

import torch
from torch import Tensor

from classifier.flags import arguments
from classifier.network import POSITIONS, Network
from classifier.training import Example, batches, fit_filter, predict, train
from classifier.weights import MODELS, load_network, save_weights
from promises import corpus, labels
from promises.corpus import Passage

LAYERS, MARKS = 4, 5
# As in crates/rules/src/translate/promises/labels.rs.
FILTER = 0.25
# For each epoch.
AT_LARGE, REHEADED, JOINED = 3500, 2000, 4000
SEPARATOR, FULL_STOP, SEMICOLON = 102, 1012, 1025


def examples(passages: list[Passage]) -> list[Example]:
    return [
        Example(it.pieces, it.marks, labels.targets(it.label) if it.label else labels.presumed(it.text))
        for it in passages
    ]


def with_other_heading(example: Example, other: Example) -> Example:
    """A made-up signature fits its promise too well. The place stays, and the rest is another's."""
    own, theirs = example.pieces.index(SEPARATOR), other.pieces.index(SEPARATOR)
    pieces = example.pieces[:2] + other.pieces[2:theirs] + example.pieces[own:]
    marks = example.marks[:2] + other.marks[2:theirs] + example.marks[own:]
    return Example(pieces[:POSITIONS], marks[:POSITIONS], example.targets)


def as_last_clause(example: Example, other: Example) -> Example:
    """Real sentences often make their promise after a semicolon. The other one has to make none."""
    start = example.pieces.index(SEPARATOR) + 1
    pieces = [*other.pieces[:-1], SEMICOLON, *example.pieces[start:]]
    marks = [*other.marks[:-1], 0, *example.marks[start:]]
    return Example(pieces, marks, example.targets)


def can_join(example: Example, other: Example) -> bool:
    is_short = len(example.pieces) + len(other.pieces) < 70
    return (
        is_short and example.pieces[1] == other.pieces[1] and other.pieces[-1] == FULL_STOP and max(other.targets) == 0
    )


def stream(
    real: list[Example], written: list[Example], others: list[Passage], chance: random.Random
) -> Iterator[list[Example]]:
    """Epoch after epoch, each with new passages at large. What the model gets wrong comes oftener."""
    at_large: list[Example] = []
    while True:
        at_large = [it for it in at_large if it.error > 0.05] + examples(chance.sample(others, AT_LARGE))
        drawn = [it for it in real + written if chance.random() < 0.15 + 2 * it.error]
        for example, other in zip(chance.sample(written, REHEADED), chance.sample(real, REHEADED), strict=True):
            if example.pieces[1] == other.pieces[1]:
                drawn.append(with_other_heading(example, other))
        pairs = zip(chance.sample(real + written, JOINED), chance.sample(real, JOINED), strict=True)
        drawn += [as_last_clause(example, other) for example, other in pairs if can_join(example, other)]
        yield from batches(drawn + at_large, chance)


def train_filter(real: list[Passage], written: list[Passage], unlabelled: list[Passage]) -> Tensor:
    """Tells passages with a promise from passages at large, few of which have one."""
    promising = [[it.features for it in group if it.label != "-"] for group in (real, written)]
    return fit_filter(
        [(promising[0], 1.0, 0.3), (promising[1], 1.0, 0.25), ([it.features for it in unlabelled], 0.0, 0.45)]
    )


def passes(weights: Tensor, features: list[int]) -> bool:
    return bool((weights[features].sum() + weights[-1]).sigmoid() >= FILTER)


def firm(scores: Tensor) -> Tensor:
    """The kinds that are promised without an ending."""
    count = len(labels.KINDS)
    return (scores[:, :count] > 0.5) & (scores[:, count:].amax(1, keepdim=True) < 0.5)


def report(title: str, network: Network, passages: list[Passage], weights: Tensor) -> None:
    found, wanted = (firm(it) for it in predict(network, examples(passages)))
    right = int((found & wanted).sum())
    promising = [it.features for it in passages if it.label != "-"]
    print(
        f"{title}: {len(passages)} passages, {int(wanted.sum())} firm promises,"
        f" precision {right / max(1, int(found.sum())):.1%}, recall {right / int(wanted.sum()):.1%},"
        f" through the filter {sum(passes(weights, it) for it in promising) / len(promising):.1%}"
    )


def is_held_out(passage: Passage) -> bool:
    return zlib.crc32(passage.source.encode()) % 12 == 0


def main() -> None:
    args = arguments(__doc__, example="promise_inputs", steps=1400, out=MODELS / "promises.safetensors")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance = random.Random(0)

    all_real, unlabelled = corpus.libraries(args.inputs, args.jars)
    all_written = corpus.written(args.inputs)
    real, written = ([it for it in group if not is_held_out(it)] for group in (all_real, all_written))
    print(f"{len(all_real)} labelled passages, {len(all_written)} written ones", flush=True)

    weights = train_filter(real, written, unlabelled)
    others = [it for it in unlabelled if passes(weights, it.features)]
    print(f"{len(others) / len(unlabelled):.1%} of {len(unlabelled)} passages at large pass the filter")
    network = load_network(args.encoder, args.start, LAYERS, MARKS, len(labels.ALL))
    train(network, stream(examples(real), examples(written), others, chance), args.steps)
    save_weights(network, weights, args.out)
    report("held-out libraries", network, [it for it in all_real if is_held_out(it)], weights)
    report("held-out made-up classes", network, [it for it in all_written if is_held_out(it)], weights)


if __name__ == "__main__":
    main()
