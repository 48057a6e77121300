"""A resumed `IterBasedTrainLoop` loads and augments every past batch, only to drop it.

The infinite samplers keep their place between iterations, so it is enough to draw the indices.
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
        if loop.iter and loop.dataloader.batch_sampler is not None:
            deque(itertools.islice(loop.dataloader.batch_sampler, loop.iter), maxlen=0)
            batches = type(loop.dataloader_iterator)(loop.dataloader)
            loop.dataloader_iterator = itertools.chain(itertools.repeat(None, loop.iter), batches)
        return run(loop)

    IterBasedTrainLoop.run = run_without_replay
