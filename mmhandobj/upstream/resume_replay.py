"""A resumed `IterBasedTrainLoop` loads and augments every past batch, only to drop it.

It is enough to draw their indices.
"""

import functools
import itertools
from collections import deque
from typing import Any

from mmengine.runner import IterBasedTrainLoop


def apply() -> None:
    run = IterBasedTrainLoop.run

    @functools.wraps(run)
    def run_without_replay(loop: IterBasedTrainLoop) -> Any:
        batches = loop.dataloader_iterator
        loader = getattr(batches, '_iterator', None)
        if loop.iter and loader is not None:
            # Workers have begun the first few batches; mmengine's own skipping takes those.
            skipped = max(0, loop.iter - getattr(loader, '_tasks_outstanding', 0))
            deque(itertools.islice(loader._sampler_iter, skipped), maxlen=0)
            loop.dataloader_iterator = itertools.chain(itertools.repeat(None, skipped), batches)
        return run(loop)

    IterBasedTrainLoop.run = run_without_replay
