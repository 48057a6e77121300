from mmengine.hooks import Hook
from mmengine.model import is_model_wrapper
from mmengine.registry import HOOKS
from mmengine.runner import Runner
from torch import nn

from ..checkpoints import load_all_weights


def bare_model(runner: Runner) -> nn.Module:
    return runner.model.module if is_model_wrapper(runner.model) else runner.model


@HOOKS.register_module()
class CheckpointFitHook(Hook):
    """Refuses a checkpoint that leaves any weight of the model unset."""

    priority = 'LOWEST'  # after hooks that rewrite the weights, such as EMAHook

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        load_all_weights(bare_model(runner), checkpoint)
