"""Trains the relation model and its filter, and writes order.safetensors."""

import argparse
import random
import time
import zlib
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

import corpus
import labels
from corpus import Passage
from network import Network
from paraphrases import Frame, Writer

MODELS = Path(__file__).resolve().parent.parent
BATCH_PIECES = 900
BUCKETS = 1 << 16
# How often each frame is filled in for one epoch.
FILLINGS = 7
# The share of pieces that are hidden behind [MASK], so that no single word is relied on.
MASKED, MASK = 0.04, 103


@dataclass
class Example:
    pieces: list[int]
    marks: list[int]
    targets: list[float]


def examples(passage: Passage, chance: random.Random, negatives: int, first_pair: float = 1.0) -> list[Example]:
    """The related pairs of a passage, and some of the others. Those that `specs` tries first are the likelier."""
    related, unrelated = [], []
    for position, pair in enumerate(passage.pairs):
        example = Example(pair["pieces"], pair["marks"], labels.targets(passage.rules, *pair["names"]))
        if any(example.targets[:-1]) or not pair["is_proposed"]:
            related.append(example)
        elif position == 0:
            related += [example] if chance.random() < first_pair else []
        elif not labels.is_covered_by_wildcard(passage.rules, *pair["names"]):
            weight = 1 if all(pair["are_named"]) else 1 / (position + 1)
            unrelated.append((chance.expovariate(weight), example))
    unrelated.sort(key=lambda drawn: drawn[0])
    return chance.sample(related, min(4, len(related))) + [example for _, example in unrelated[:negatives]]


def epoch(real: list[Passage], plain: list[Passage], written: list[Passage], chance: random.Random) -> list[Example]:
    drawn = []
    for passage in real:
        drawn += examples(passage, chance, 2 if passage.rules else 1, first_pair=0.7)
    for passage in chance.sample(plain, min(len(plain), 600)):
        drawn += examples(passage, chance, 1, first_pair=0.4)
    for passage in written:
        drawn += examples(passage, chance, 1 + (chance.random() < 0.3), first_pair=0.4)
    return drawn


def batches(drawn: list[Example], chance: random.Random) -> list[list[Example]]:
    """Examples of like length go together, which saves padding."""
    found: list[list[Example]] = [[]]
    for example in sorted(drawn, key=lambda example: len(example.pieces) + 4 * chance.random()):
        if len(example.pieces) * (len(found[-1]) + 1) > BATCH_PIECES:
            found.append([])
        found[-1].append(example)
    chance.shuffle(found)
    return found


def tensors(batch: list[Example]) -> tuple[Tensor, Tensor, Tensor]:
    length = max(len(example.pieces) for example in batch)
    pieces = torch.tensor([it.pieces + [0] * (length - len(it.pieces)) for it in batch])
    marks = torch.tensor([it.marks + [0] * (length - len(it.marks)) for it in batch])
    return pieces, marks, torch.tensor([it.targets for it in batch])


def train(network: Network, steps: list[list[Example]]) -> None:
    added = [*network.marks.parameters(), *network.labels.parameters()]
    pretrained = [*network.embeddings.parameters(), *network.encoder.parameters()]
    groups = [{"params": pretrained, "lr": 2e-4}, {"params": added, "lr": 2e-3}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 60, 1 - step / len(steps)))
    losses = []
    for step, batch in enumerate(steps, 1):
        pieces, marks, targets = tensors(batch)
        pieces = pieces.masked_fill((torch.rand(pieces.shape) < MASKED) & (pieces > MASK), MASK)
        loss = functional.binary_cross_entropy_with_logits(network(pieces, marks), targets, reduction="sum")
        optimizer.zero_grad()
        torch.autograd.backward(loss / len(batch))
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        schedule.step()
        losses.append(loss.item() / len(batch))
        if step % 50 == 0:
            print(
                f"step {step} of {len(steps)}: loss {sum(losses[-50:]) / 50:.3f}, {time.process_time():.0f} s",
                flush=True,
            )


def report(network: Network, drawn: list[Example]) -> None:
    """Precision and recall of the single scores. Unsure labels count neither way."""
    with torch.no_grad():
        inputs = [tensors(batch) for batch in batches(drawn, random.Random(0))]
        scores = torch.cat([network(pieces, marks).sigmoid() for pieces, marks, _ in inputs])[:, :-1]
    targets = torch.cat([targets for _, _, targets in inputs])[:, :-1]
    for threshold in (0.3, 0.5, 0.8):
        right = int(((scores > threshold) & (targets == 1)).sum())
        wrong = int(((scores > threshold) & (targets == 0)).sum())
        precision, recall = right / max(1, right + wrong), right / int((targets == 1).sum())
        print(f"held-out wordings at {threshold}: precision {precision:.1%}, recall {recall:.1%}")


def train_filter(real: list[Passage], written: list[Passage], unlabelled: list[list[int]]) -> Tensor:
    """Logistic regression that tells passages with a rule from passages at large, few of which have one."""
    groups = [
        ([it.features for it in real if labels.any_order(it.rules)], 1.0, 0.35),
        ([it.features for it in written if labels.any_order(it.rules)], 1.0, 0.15),
        (unlabelled, 0.0, 0.5),
    ]
    rows = [[*features, BUCKETS] for group, _, _ in groups for features in group]
    targets = torch.tensor([target for group, target, _ in groups for _ in group])
    shares = torch.tensor([share / len(group) for group, _, share in groups for _ in group])
    buckets = torch.tensor([bucket for row in rows for bucket in row])
    offsets = torch.tensor([0, *accumulate(len(row) for row in rows[:-1])])
    weights = torch.zeros(BUCKETS + 1, 1, requires_grad=True)
    optimizer = torch.optim.Adam([weights], lr=0.1)
    for _ in range(80):
        logits = functional.embedding_bag(buckets, weights, offsets, mode="sum")[:, 0]
        loss = functional.binary_cross_entropy_with_logits(logits, targets, shares, reduction="sum")
        optimizer.zero_grad()
        torch.autograd.backward(loss + 3e-4 * weights[:-1].square().sum())
        optimizer.step()
    return weights.detach()[:, 0].contiguous()


def is_held_out(frame: Frame) -> bool:
    return zlib.crc32(frame.text.encode()) % 14 == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", type=Path, required=True, help="model.safetensors of all-MiniLM-L6-v2")
    parser.add_argument("--inputs", type=Path, required=True, help="the built example order_inputs")
    parser.add_argument("--jars", type=Path, required=True, help="where the sources jars are kept")
    parser.add_argument("--epochs", type=int, default=9)
    parser.add_argument("--out", type=Path, default=MODELS / "order.safetensors")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance, writer, inputs = random.Random(0), Writer(0), corpus.Inputs(args.inputs)

    libraries = [
        corpus.library(inputs, corpus.sources_jar(artifact, args.jars), classes)
        for artifact, classes in corpus.read_labels().items()
    ]
    real = [passage for library in libraries for passage in library.labelled]
    plain = [passage for library in libraries for passage in library.plain]
    frames = [frame for frame in writer.frames if not is_held_out(frame)]
    written = [corpus.paraphrases(inputs, writer, frames * FILLINGS) for _ in range(args.epochs)]
    held_out = corpus.paraphrases(inputs, writer, [frame for frame in writer.frames if is_held_out(frame)] * 10)
    print(f"{len(real)} labelled passages, {len(frames)} frames, {len(held_out) // 10} frames held out", flush=True)

    unlabelled = [features for library in libraries for features in library.unlabelled]
    weights_of_filter = train_filter(real, written[0], unlabelled)
    network = Network(load_file(args.encoder), load_file(MODELS / "parser.safetensors"))
    train(network, [batch for fresh in written for batch in batches(epoch(real, plain, fresh, chance), chance)])
    save_file(network.quantised() | {"filter": weights_of_filter}, args.out)
    report(network, [example for passage in held_out for example in examples(passage, chance, 3)])


if __name__ == "__main__":
    main()
