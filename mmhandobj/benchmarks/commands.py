"""The waits that a user feels: whole commands, each in a new process."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..io.images import write_image
from .inputs import photo
from .timing import Comparison, median_seconds

_COMMAND = sys.executable, '-c', 'from mmhandobj_launcher import main; main()'


def _run(*command: str | Path) -> None:
    """Runs it in an empty folder, where it may write."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(command, cwd=folder, check=True, capture_output=True)


def start_up() -> Iterator[Comparison]:
    """Against the import of torch, which no command that runs a network can avoid."""
    with tempfile.TemporaryDirectory() as folder:
        write_image(image := Path(folder, 'frame.jpg'), photo(1280, 720))
        peer, help_text, first_mask = median_seconds(
            partial(_run, sys.executable, '-c', 'import torch'),
            partial(_run, *_COMMAND, '--help'),
            partial(_run, *_COMMAND, 'predict', image, '--out', 'masks'),
            rounds=5,
        )
    yield Comparison('`mmhandobj --help`', peer, help_text)
    yield Comparison('`mmhandobj predict`, from a cold start to the first mask', peer, first_mask)


def adapt_command(video: Path, earlier: Path) -> Iterator[Comparison]:
    """Against `earlier`, the `mmhandobj` command of another release."""
    arguments = 'adapt', video.absolute(), '--out', 'adapted'
    calls = partial(_run, earlier.absolute(), *arguments), partial(_run, *_COMMAND, *arguments)
    yield Comparison('`mmhandobj adapt` on the video', *median_seconds(*calls, rounds=1, warm_up=0))
