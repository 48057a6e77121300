"""What the commands that read frames have in common."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from ..errors import InputError

Item = TypeVar('Item')


def require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f'{folder}: exists and is not empty; choose another --out, or remove it')


def with_progress(
    frames: Iterable[Item], total: int | None = None, unit: str = 'frames'
) -> Iterator[Item]:
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from frames
        return
    columns = BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True) as progress:
        yield from progress.track(frames, total)
