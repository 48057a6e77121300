"""What the commands that read frames have in common."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress, SpinnerColumn, TimeElapsedColumn

from ..errors import InputError

Item = TypeVar('Item')


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f'{folder}: exists and is not empty; choose another --out, or remove it')


def with_progress(frames: Iterable[Item]) -> Iterator[Item]:
    columns = SpinnerColumn(), MofNCompleteColumn(), 'frames', TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        yield from progress.track(frames)
