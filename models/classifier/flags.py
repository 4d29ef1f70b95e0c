"""The command line of a classifier's trainer."""

import argparse
from pathlib import Path


def arguments(description: str | None, *, example: str, steps: int, out: Path) -> argparse.Namespace:
    """`example` is the Cargo example that makes the inputs. `steps` and `out` are defaults."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--encoder", type=Path, required=True, help="model.safetensors of all-MiniLM-L6-v2")
    parser.add_argument("--inputs", type=Path, required=True, help=f"the built example {example}")
    parser.add_argument("--jars", type=Path, required=True, help="where the sources jars are kept")
    parser.add_argument("--start", type=Path, help="the weights of an earlier training, to go on from")
    parser.add_argument("--steps", type=int, default=steps)
    parser.add_argument("--out", type=Path, default=out)
    return parser.parse_args()
