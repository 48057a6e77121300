"""Reading and writing on threads, beside the network. Both keep the order and bound the memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import repeat, takewhile
from typing import Any, TypeVar

Item = TypeVar('Item')
Result = TypeVar('Result')
_END: Any = object()


def map_ahead(
    function: Callable[[Item], Result], items: Iterable[Item], threads: int, ahead: int
) -> Iterator[Result]:
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


def prefetched(items: Iterable[Item], ahead: int) -> Iterator[Item]:
    drawn = map_ahead(lambda source: next(source, _END), repeat(iter(items)), 1, ahead)
    return takewhile(lambda item: item is not _END, drawn)
