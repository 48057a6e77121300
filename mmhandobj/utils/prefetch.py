"""Ordered maps on thread pools, so that reading and writing overlap with the network."""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from itertools import count, takewhile
from typing import Any, TypeVar

Item = TypeVar('Item')
Result = TypeVar('Result')
_END: Any = object()


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Generator[Result, None, None]:
    """Yields `function(item)` in order, while threads work on up to `ahead` later items."""
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def map_prefetched(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Iterator[Result]:
    """As `map_ahead`, but `items` is read on a thread, so no result waits for a later item."""

    def apply(next_item: Future) -> Result:
        item = next_item.result()
        return item if item is _END else function(item)

    source = iter(items)
    with ThreadPoolExecutor(1) as reader:
        reads = (reader.submit(next, source, _END) for _ in count())
        with closing(map_ahead(apply, reads, threads, ahead)) as results:
            yield from takewhile(lambda result: result is not _END, results)
