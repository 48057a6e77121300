import sys
from collections.abc import Generator, Iterable
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

Item = TypeVar('Item')


def with_progress(
    items: Iterable[Item], total: int | None = None, unit: str = 'frames'
) -> Generator[Item, None, None]:
    """Yields the items, and shows a progress bar if standard error is a terminal."""
    console = Console(stderr=True)
    if not console.is_terminal:
        yield from items
        return
    columns = BarColumn(), MofNCompleteColumn(), unit, TimeRemainingColumn()
    # Printed lines go above the bar, unless standard output leads to a file or a pipe.
    shared = sys.stdout.isatty()
    with Progress(*columns, console=console, transient=True, redirect_stdout=shared) as progress:
        yield from progress.track(items, total)
