from typing import Any

from mmengine.hooks import Hook
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..utils.progress import with_progress


@HOOKS.register_module()
class ProgressBarHook(Hook):
    """Shows training as a bar on the terminal, for commands that keep the log in a file."""

    def before_train(self, runner: Runner) -> None:
        steps = range(runner.iter, runner.max_iters)
        self._steps = with_progress(steps, len(steps), 'steps')

    def before_train_iter(self, runner: Runner, batch_idx: int, data_batch: Any = None) -> None:
        next(self._steps)

    def after_train(self, runner: Runner) -> None:
        self._steps.close()
