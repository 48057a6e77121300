from mmengine.hooks import Hook
from mmengine.model import BaseModel, BaseTTAModel, is_model_wrapper
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..checkpoints import load_all_weights


def bare_model(runner: Runner) -> BaseModel:
    model = runner.model
    while is_model_wrapper(model) or isinstance(model, BaseTTAModel):
        model = model.module
    return model


@HOOKS.register_module()
class CheckpointFitHook(Hook):
    """Refuses a checkpoint that leaves any weight of the model unset."""

    priority = 'LOWEST'  # after hooks that rewrite the weights, such as EMAHook

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        load_all_weights(bare_model(runner), checkpoint)
