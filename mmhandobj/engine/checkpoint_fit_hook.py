from mmengine.hooks import Hook
from mmengine.model import BaseModel, BaseTTAModel, is_model_wrapper
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..checkpoints import load_all_weights
from ..utils.errors import InputError


def bare_model(runner: Runner) -> BaseModel:
    """The runner's model, without DDP and test-time augmentation wrappers."""
    model = runner.model
    while is_model_wrapper(model) or isinstance(model, BaseTTAModel):
        model = model.module
    return model


@HOOKS.register_module()
class CheckpointFitHook(Hook):
    """Refuses a checkpoint that leaves any weight of the model unset, or has other classes."""

    priority = 'LOWEST'  # after hooks that rewrite the weights, such as EMAHook
    _classes = None

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        load_all_weights(bare_model(runner), checkpoint)
        self._classes = checkpoint.get('meta', {}).get('dataset_meta', {}).get('classes')

    def before_train(self, runner: Runner) -> None:
        self._compare_classes(runner.train_dataloader.dataset)

    def before_test(self, runner: Runner) -> None:
        self._compare_classes(runner.test_dataloader.dataset)

    def _compare_classes(self, dataset: object) -> None:
        ours = getattr(dataset, 'metainfo', {}).get('classes')
        names = [[name.casefold() for name in each or ()] for each in (self._classes, ours)]
        if all(names) and names[0] != names[1]:
            raise InputError(f'the checkpoint has the classes {self._classes}, the config {ours}')
