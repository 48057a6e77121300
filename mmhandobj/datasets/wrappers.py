from collections.abc import Iterator
from typing import Any


def unwrapped_datasets(dataset: Any) -> Iterator[Any]:
    """The datasets inside any nesting of `ConcatDataset`, `RepeatDataset` and other wrappers."""
    parts = getattr(dataset, 'datasets', [dataset.dataset] if hasattr(dataset, 'dataset') else None)
    if parts is None:
        yield dataset
    for part in parts or ():
        yield from unwrapped_datasets(part)
