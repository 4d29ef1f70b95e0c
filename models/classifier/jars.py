"""The sources jars that the labelled sentences stand in."""

import subprocess
from pathlib import Path


def sources_jar(artifact: str, folder: Path) -> Path:
    _, name, version = artifact.split(":")
    jar = folder / f"{name}-{version}-sources.jar"
    if not jar.exists():
        flags = [f"-Dartifact={artifact}:jar:sources", f"-DoutputDirectory={folder.resolve()}"]
        subprocess.run(["mvn", "--quiet", "--batch-mode", "dependency:copy", *flags], check=True)
    return jar
