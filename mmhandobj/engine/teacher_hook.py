from typing import Any

import torch
from mmdet.registry import HOOKS
from mmengine.hooks import Hook
from mmengine.runner import IterBasedTrainLoop, Runner

from ..utils.errors import InputError
from .checkpoint_fit_hook import bare_model


@HOOKS.register_module()
class TeacherHook(Hook):
    """Copies the student to the teacher after the burn-in, then updates the teacher by EMA.

    Unlike mmdet's `MeanTeacherHook`, it covers buffers, such as batch-norm statistics.

    Args:
        burn_in: The number of first iterations that train on labelled images only.
        keep_rate: Each step, `teacher = keep_rate * teacher + (1 - keep_rate) * student`.
    """

    def __init__(self, burn_in: int, keep_rate: float = 0.9996) -> None:
        if not 0.5 <= keep_rate < 1:
            raise InputError(f'keep_rate is near 1, as 1 - momentum in mmdet; not {keep_rate}')
        self.burn_in = burn_in
        self.keep_rate = keep_rate

    def before_train(self, runner: Runner) -> None:
        if not isinstance(runner.train_loop, IterBasedTrainLoop):
            raise InputError('TeacherHook needs an IterBasedTrainLoop: the sampler never ends')
        self.attach(bare_model(runner))

    def attach(self, model: Any) -> None:
        """Pairs each tensor of the model's teacher with the student's, for `update`."""
        self._model = model
        if not hasattr(self._model, 'has_teacher'):
            raise InputError('TeacherHook needs an UnbiasedTeacher or a BurnInSoftTeacher')
        # A state dict shares memory with its model.
        teacher, student = self._model.teacher.state_dict(), self._model.student.state_dict()
        self._averaged: tuple[list, list] = [], []
        self._copied: tuple[list, list] = [], []
        for name, value in teacher.items():
            targets, sources = self._averaged if value.is_floating_point() else self._copied
            targets.append(value)
            sources.append(student[name])

    def before_train_iter(self, runner: Runner, batch_idx: int, data_batch: Any = None) -> None:
        if runner.iter >= self.burn_in and not self._model.has_teacher:
            self._model.teacher.load_state_dict(self._model.student.state_dict())
            self._model.has_teacher.fill_(True)

    def after_train_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        if self._model.has_teacher:
            self.update()

    def update(self) -> None:
        """One step of the exponential moving average. Integer buffers are copied."""
        torch._foreach_lerp_(*self._averaged, 1 - self.keep_rate)
        for target, source in zip(*self._copied, strict=True):
            target.copy_(source)
