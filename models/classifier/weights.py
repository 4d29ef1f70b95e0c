"""The files that a training starts from, and the one that it writes."""

from pathlib import Path

from safetensors.torch import load_file, save_file
from torch import Tensor

from classifier.network import Network

MODELS = Path(__file__).resolve().parent.parent


def load_network(encoder: Path, start: Path | None, layers: int, marks: int, labels: int) -> Network:
    network = Network(load_file(encoder), load_file(MODELS / "parser.safetensors"), layers, marks, labels)
    if start:
        network.start_near(load_file(start))
    return network


def save_weights(network: Network, weights_of_filter: Tensor, out: Path) -> None:
    save_file(network.quantised() | {"filter": weights_of_filter}, out)
