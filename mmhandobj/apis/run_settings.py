"""What `run.json` records of a run's input and models, so that `--resume` can check them."""

import hashlib
from pathlib import Path

from ..checkpoints.published import checkpoint_path
from ..io.checksums import file_sha256, fingerprint
from ..io.frames import FrameSource
from ..utils.progress import with_progress


def input_settings(source: FrameSource) -> dict:
    """Where the input is, a checksum of its files' names and contents, and how it is read."""
    digest = hashlib.sha256()
    for file in with_progress(source.files, unit='files'):
        digest.update(ascii([file.name, *map(fingerprint, map(Path, file.paths))]).encode())
    return dict(
        input=str(source.root.resolve()),
        input_sha256=digest.hexdigest(),
        rotate=source.orientation.degrees,
        mirror=source.orientation.mirror,
        fps=source.fps and float(source.fps),
    )


def model_settings(name: str | Path, role: str = 'model') -> dict:
    """The zoo name or the path of a checkpoint, and the SHA-256 of its file."""
    return {role: str(name), f'{role}_sha256': file_sha256(checkpoint_path(name))}
