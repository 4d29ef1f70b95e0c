"""The training loop of a classifier, and that of the filter before it."""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate

import torch
from torch import Tensor
from torch.nn import functional

from classifier.network import Network

BATCH_PIECES = 1400
BUCKETS = 1 << 16
# The share of pieces that are hidden behind [MASK], so that no single word is relied on.
MASKED, MASK = 0.05, 103


@dataclass
class Example:
    pieces: list[int]
    marks: list[int]
    # One that is negative counts neither way.
    targets: list[float]
    # How likely it is drawn, beside others of its passage.
    prior: float = 1.0
    # How far the worst score was from its target when the example was last shown.
    error: float = 0.3


def batches(drawn: list[Example], chance: random.Random) -> list[list[Example]]:
    """Examples of like length go together, which saves padding."""
    found: list[list[Example]] = [[]]
    for example in sorted(drawn, key=lambda example: len(example.pieces) + 3 * chance.random()):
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


def train(network: Network, source: Iterator[list[Example]], steps: int) -> None:
    added = [*network.marks.parameters(), *network.labels.parameters()]
    pretrained = [*network.embeddings.parameters(), *network.encoder.parameters()]
    groups = [{"params": pretrained, "lr": 1.7e-4}, {"params": added, "lr": 2e-3}]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(optimizer, lambda step: min((step + 1) / 60, 1 - step / steps))
    losses = []
    for step, batch in zip(range(1, steps + 1), source, strict=False):
        pieces, marks, targets = tensors(batch)
        pieces = pieces.masked_fill((torch.rand(pieces.shape) < MASKED) & (pieces > MASK), MASK)
        logits, counts = network(pieces, marks), (targets >= 0).float()
        loss = functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), counts, reduction="sum")
        optimizer.zero_grad()
        # Every example weighs the same, whether its batch holds many short ones or a few long ones.
        torch.autograd.backward(loss * 40 / BATCH_PIECES)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimizer.step()
        schedule.step()
        errors = ((logits.detach().sigmoid() - targets).abs() * counts).amax(1)
        for example, error in zip(batch, errors.tolist(), strict=True):
            example.error = error
        losses.append(loss.item() / len(batch))
        if step % 50 == 0:
            print(f"step {step}: loss {sum(losses[-50:]) / 50:.3f}, {time.process_time():.0f} s", flush=True)


def predict(network: Network, examples: list[Example]) -> tuple[Tensor, Tensor]:
    """The scores and the targets, with a row for each example, in an order of their own."""
    inputs = [tensors(batch) for batch in batches(examples, random.Random(0))]
    with torch.no_grad():
        scores = torch.cat([network(pieces, marks).sigmoid() for pieces, marks, _ in inputs])
    return scores, torch.cat([targets for _, _, targets in inputs])


def fit_filter(groups: list[tuple[list[list[int]], float, float]]) -> Tensor:
    """Logistic regression. A group has the features of its passages, their target, and its share of the loss."""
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
