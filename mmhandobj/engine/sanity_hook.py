"""Checks at the start of training and after each step."""

import math
from typing import Any

import torch
from mmengine.hooks import Hook
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..datasets.label_counts import count_labels
from ..utils.errors import InputError
from .checkpoint_fit_hook import bare_model

_MOST_UNSET = 0.2


def _backbone_shapes(weights: dict) -> set[tuple[str, torch.Size]]:
    """The names and shapes of the backbone's weights, without any wrapper's prefix."""
    parts = ((name.partition('backbone.')[2], value) for name, value in weights.items())
    return {(name, value.shape) for name, value in parts if name}


@HOOKS.register_module()
class SanityHook(Hook):
    """Logs the images and labels that training found, and stops a run that must go wrong.

    That is a run with no labels, with a box head for another number of classes, with a checkpoint
    that does not fit the backbone, or with a loss that is not finite. It takes no arguments.
    """

    def after_load_checkpoint(self, runner: Runner, checkpoint: dict) -> None:
        """Fine-tuning may start with new heads or adapters, but not with a random backbone."""
        needed = _backbone_shapes(bare_model(runner).state_dict())
        unset = needed - _backbone_shapes(checkpoint.get('state_dict', checkpoint))
        unset_size, size = (sum(shape.numel() for _, shape in part) for part in (unset, needed))
        if unset_size > _MOST_UNSET * size:
            raise InputError(
                f'{runner.cfg.get("load_from")}: does not fit the model of this config; it leaves '
                f'{unset_size / size:.0%} of the backbone unset'
            )

    def before_train(self, runner: Runner) -> None:
        model, dataset = bare_model(runner), runner.train_dataloader.dataset
        counts = count_labels(dataset)
        for count in counts:
            runner.logger.info(f'Training on {count}')
        labelled = [count for count in counts if count.labels is not None]
        if labelled and not any(count.labels for count in labelled):
            raise InputError(f'there is no label to train on in {labelled[0]}')
        classes = getattr(dataset, 'metainfo', {}).get('classes', ())
        for name, module in model.named_modules():
            outputs = getattr(module, 'num_classes', None)
            if name.endswith('bbox_head') and classes and outputs not in (None, len(classes)):
                raise InputError(
                    f'{name}.num_classes is {outputs}, but the dataset has {len(classes)} classes'
                )

    def after_train_iter(
        self, runner: Runner, batch_idx: int, data_batch: Any = None, outputs: Any = None
    ) -> None:
        loss = torch.as_tensor(outputs.get('loss', 0)).item()
        if not math.isfinite(loss):
            raise InputError(
                f'the loss is {loss} at iteration {runner.iter + 1}: lower the '
                'learning rate or the unsupervised weight; the last checkpoint is from before this'
            )
