from collections.abc import Generator
from typing import Any

from mmengine.dist import master_only
from mmengine.hooks import Hook
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..utils.progress import with_progress


@HOOKS.register_module()
class ProgressBarHook(Hook):
    """Shows the training steps as a progress bar, if standard error is a terminal."""

    _steps: Generator | None = None

    @master_only
    def before_train(self, runner: Runner) -> None:
        steps = range(runner.iter, runner.max_iters)
        self._steps = with_progress(steps, len(steps), 'steps')

    def before_train_iter(self, runner: Runner, batch_idx: int, data_batch: Any = None) -> None:
        if self._steps is not None:
            next(self._steps, None)

    def after_train(self, runner: Runner) -> None:
        self.close()

    def close(self) -> None:
        """Removes the bar and shows the cursor again. mmengine calls no hook after an error."""
        if self._steps is not None:
            self._steps.close()
