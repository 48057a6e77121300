"""CSV files that open right in Excel and in pandas."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from .atomic import replacing


def file_cell(name: str) -> str:
    """A relative path that no spreadsheet takes for a formula. With `./` it is the same path."""
    return f'./{name}' if name.lstrip()[:1] in ('', '=', '+', '-', '@') else name


@contextmanager
def csv_writer(path: Path, columns: Sequence[str]) -> Iterator[Callable[..., None]]:
    """Yields a function that writes its arguments as a row. None is an empty cell."""
    # Without a byte-order mark, Excel does not read the file as UTF-8.
    with (
        replacing(path) as file,
        io.TextIOWrapper(file, 'utf-8-sig', 'backslashreplace', newline='') as text,
    ):
        writer = csv.writer(text)
        writer.writerow(columns)

        def write_row(*cells: object) -> None:
            writer.writerow(round(each, 6) if isinstance(each, float) else each for each in cells)

        yield write_row
