"""Prints the licences of the crates in the binary, from the output of `cargo metadata`."""

import json
import sys
from pathlib import Path
from typing import Any


def linked(metadata: dict[str, Any]) -> set[str]:
    """The crates that the root needs, but not only for its tests or its build scripts."""
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    found, pending = set(), [metadata["resolve"]["root"]]
    while pending:
        crate = pending.pop()
        if crate not in found:
            found.add(crate)
            pending += [it["pkg"] for it in needs[crate] if any(use["kind"] is None for use in it["dep_kinds"])]
    return found


def main() -> None:
    metadata = json.load(sys.stdin.buffer)
    wanted = linked(metadata)
    for crate in metadata["packages"]:
        if crate["id"] in wanted and crate["source"]:
            heading = f"{'=' * 80}\n{crate['name']} {crate['version']}: {crate['license']}, {crate['repository']}\n"
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            texts = [it for it in files if it.is_file() and it.name.upper().startswith(("LICEN", "COPY", "NOTICE"))]
            sys.stdout.buffer.write(b"\n".join([heading.encode(), *map(Path.read_bytes, texts), b""]))


if __name__ == "__main__":
    main()
