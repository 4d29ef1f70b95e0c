"""Trains the relation model and its filter, and writes order.safetensors."""

import argparse
import random
import time
import zlib
from collections.abc import Iterator
from itertools import accumulate, count
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn import functional

import corpus
import frames
import labels
import prose
from corpus import Passage
from network import Network
from sampling import BATCH_PIECES, Example, Pairs, batches

MODELS = Path(__file__).resolve().parent.parent
BUCKETS = 1 << 16
# The share of pieces that are hidden behind [MASK], so that no single word is relied on.
MASKED, MASK = 0.05, 103


def stream(kept: list[Pairs], inputs: corpus.Inputs, chance: random.Random) -> Iterator[list[Example]]:
    """Epoch after epoch, each with the frames filled in afresh."""
    writer = frames.Writer(0)
    for epoch in count(1):
        filled = [writer.write(frame, f"p{number}") for number, frame in enumerate(writer.frames)]
        passages = kept + [Pairs(passage) for passage in corpus.paraphrases(inputs, filled)]
        drawn = [example for passage in passages for example in passage.draw(chance)]
        print(f"epoch {epoch}: {len(drawn)} examples", flush=True)
        yield from batches(drawn, chance)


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
        logits, counts = network(pieces, marks), (targets != labels.IGNORED).float()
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


def report(network: Network, drawn: list[Example]) -> None:
    """Precision and recall of the single scores of pairs. Unsure labels count neither way."""
    with torch.no_grad():
        inputs = [tensors(batch) for batch in batches(drawn, random.Random(0))]
        scores = torch.cat([network(pieces, marks).sigmoid() for pieces, marks, _ in inputs])[:, : labels.OF_PAIR]
    targets = torch.cat([targets for _, _, targets in inputs])[:, : labels.OF_PAIR]
    for threshold in (0.3, 0.5, 0.8):
        right = int(((scores > threshold) & (targets == 1)).sum())
        wrong = int(((scores > threshold) & (targets == 0)).sum())
        precision, recall = right / max(1, right + wrong), right / int((targets == 1).sum())
        print(f"held-out classes at {threshold}: precision {precision:.1%}, recall {recall:.1%}")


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


def read_prose(inputs: corpus.Inputs, chance: random.Random) -> tuple[list[Passage], list[Passage]]:
    """The passages to train on, and those of the classes that are held out."""
    subjects = prose.read()
    trained: list[frames.Paraphrase] = []
    held_out: list[frames.Paraphrase] = []
    for name, subject in subjects.items():
        is_held_out = zlib.crc32(name.encode()) % 16 == 0
        (held_out if is_held_out else trained).extend(prose.write(subject, subjects, chance))
    return corpus.paraphrases(inputs, trained), corpus.paraphrases(inputs, held_out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", type=Path, required=True, help="model.safetensors of all-MiniLM-L6-v2")
    parser.add_argument("--inputs", type=Path, required=True, help="the built example order_inputs")
    parser.add_argument("--jars", type=Path, required=True, help="where the sources jars are kept")
    parser.add_argument("--start", type=Path, help="the weights of an earlier training, to go on from")
    parser.add_argument("--steps", type=int, default=3900)
    parser.add_argument("--out", type=Path, default=MODELS / "order.safetensors")
    args = parser.parse_args()
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance, inputs = random.Random(0), corpus.Inputs(args.inputs)

    libraries = [
        corpus.library(inputs, corpus.sources_jar(artifact, args.jars), classes)
        for artifact, classes in corpus.read_labels().items()
    ]
    real = [passage for library in libraries for passage in library.labelled]
    plain = chance.sample([passage for library in libraries for passage in library.plain], 1200)
    written, held_out = read_prose(inputs, chance)
    print(f"{len(real)} labelled passages, {len(written)} written ones, {len(held_out)} held out", flush=True)

    unlabelled = [features for library in libraries for features in library.unlabelled]
    weights_of_filter = train_filter(real, written, unlabelled)
    network = Network(load_file(args.encoder), load_file(MODELS / "parser.safetensors"))
    if args.start:
        network.start_near(load_file(args.start))
    train(network, stream([Pairs(passage) for passage in real + plain + written], inputs, chance), args.steps)
    save_file(network.quantised() | {"filter": weights_of_filter}, args.out)
    report(network, [example for passage in held_out for example in Pairs(passage).all()])


if __name__ == "__main__":
    main()
