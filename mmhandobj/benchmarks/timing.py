import statistics
import time
from collections.abc import Callable
from typing import NamedTuple

import torch


class Comparison(NamedTuple):
    work: str
    peer_seconds: float
    our_seconds: float


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter() - start


def median_seconds(*calls: Callable[[], object], rounds: int, warm_up: int = 1) -> list[float]:
    """The calls take turns, so that a machine whose speed drifts treats them alike."""
    times = [[*map(_seconds, calls)] for _ in range(warm_up + rounds)]
    return [*map(statistics.median, zip(*times[warm_up:], strict=True))]
