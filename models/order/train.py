"""Trains the relation model and its filter, and writes order.safetensors."""

import random
import zlib
from collections.abc import Iterator
from itertools import count

import torch
from torch import Tensor

from classifier.flags import arguments
from classifier.jars import sources_jar
from classifier.network import Network
from classifier.training import Example, batches, fit_filter, predict, train
from classifier.weights import MODELS, load_network, save_weights
from order import corpus, frames, labels, prose
from order.corpus import Passage
from order.sampling import Pairs

LAYERS, MARKS = 6, 11


def stream(kept: list[Pairs], inputs: corpus.Inputs, chance: random.Random) -> Iterator[list[Example]]:
    """Epoch after epoch, each with the frames filled in afresh."""
    writer = frames.Writer(0)
    for epoch in count(1):
        filled = [writer.write(frame, f"p{number}") for number, frame in enumerate(writer.frames)]
        passages = kept + [Pairs(passage) for passage in corpus.paraphrases(inputs, filled)]
        drawn = [example for passage in passages for example in passage.draw(chance)]
        print(f"epoch {epoch}: {len(drawn)} examples", flush=True)
        yield from batches(drawn, chance)


def report(network: Network, drawn: list[Example]) -> None:
    """Precision and recall of the single scores of pairs. Unsure labels count neither way."""
    scores, targets = (it[:, : labels.OF_PAIR] for it in predict(network, drawn))
    for threshold in (0.3, 0.5, 0.8):
        right = int(((scores > threshold) & (targets == 1)).sum())
        wrong = int(((scores > threshold) & (targets == 0)).sum())
        precision, recall = right / max(1, right + wrong), right / int((targets == 1).sum())
        print(f"held-out classes at {threshold}: precision {precision:.1%}, recall {recall:.1%}")


def train_filter(real: list[Passage], written: list[Passage], unlabelled: list[list[int]]) -> Tensor:
    """Tells passages with a rule from passages at large, few of which have one."""
    groups = [
        ([it.features for it in real if labels.any_order(it.rules)], 1.0, 0.35),
        ([it.features for it in written if labels.any_order(it.rules)], 1.0, 0.15),
        (unlabelled, 0.0, 0.5),
    ]
    return fit_filter(groups)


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
    args = arguments(__doc__, example="order_inputs", steps=3900, out=MODELS / "order.safetensors")
    torch.set_num_threads(1)
    torch.manual_seed(0)
    chance, inputs = random.Random(0), corpus.Inputs(args.inputs)

    libraries = [
        corpus.library(inputs, sources_jar(artifact, args.jars), classes)
        for artifact, classes in corpus.read_labels().items()
    ]
    real = [passage for library in libraries for passage in library.labelled]
    plain = chance.sample([passage for library in libraries for passage in library.plain], 1200)
    written, held_out = read_prose(inputs, chance)
    print(f"{len(real)} labelled passages, {len(written)} written ones, {len(held_out)} held out", flush=True)

    unlabelled = [features for library in libraries for features in library.unlabelled]
    weights_of_filter = train_filter(real, written, unlabelled)
    network = load_network(args.encoder, args.start, LAYERS, MARKS, labels.COUNT)
    train(network, stream([Pairs(passage) for passage in real + plain + written], inputs, chance), args.steps)
    save_weights(network, weights_of_filter, args.out)
    report(network, [example for passage in held_out for example in Pairs(passage).all()])


if __name__ == "__main__":
    main()
