"""`Runner.resume` executes the text under a checkpoint's `meta['config']` as Python.

It only looks for mmcv 1's `gpu_ids` there, and mmengine never writes that key, so it is dropped.
"""

import functools
from typing import Any

from mmengine.runner import Runner


def apply() -> None:
    load = Runner.load_checkpoint

    @functools.wraps(load)
    def load_checkpoint(runner: Runner, *args: Any, **kwargs: Any) -> dict:
        checkpoint = load(runner, *args, **kwargs)
        checkpoint.get('meta', {}).pop('config', None)
        return checkpoint

    Runner.load_checkpoint = load_checkpoint
