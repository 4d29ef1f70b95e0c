"""The sources jars that the labelled sentences stand in."""

import subprocess
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def sources_jar(artifact: str, folder: Path) -> Path:
    _, name, version = artifact.split(":")
    jar = folder / f"{name}-{version}-sources.jar"
    if not jar.exists():
        flags = [f"-Dartifact={artifact}:jar:sources", f"-DoutputDirectory={folder.resolve()}"]
        subprocess.run(["mvn", "--quiet", "--batch-mode", "dependency:copy", *flags], check=True)
    return jar


@contextmanager
def temporary_jar(sources: dict[str, str]) -> Iterator[Path]:
    """A jar of made-up classes, from their sources by their qualified names."""
    with tempfile.TemporaryDirectory() as folder:
        jar = Path(folder, "sources.jar")
        with zipfile.ZipFile(jar, "w") as archive:
            for name, source in sources.items():
                archive.writestr(name.replace(".", "/") + ".java", source)
        yield jar
