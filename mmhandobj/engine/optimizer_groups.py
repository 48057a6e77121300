from collections import defaultdict

import torch
from mmengine.optim import DefaultOptimWrapperConstructor
from mmengine.registry import OPTIM_WRAPPER_CONSTRUCTORS
from torch import nn


@OPTIM_WRAPPER_CONSTRUCTORS.register_module()
class GroupedOptimConstructor(DefaultOptimWrapperConstructor):
    """Scales the learning rate by sub-module: `paramwise_cfg=dict(lr_mult=dict(backbone=0.1))`.

    mmengine's `custom_keys` makes a group of every parameter, which defeats torch's multi-tensor
    optimiser kernels. Adam and AdamW get torch's fused kernel, where it has one for the CPU.

    `lr_mult` maps a sub-module's name, at any depth, to the factor for its parameters.
    """

    def add_params(self, params: list[dict], module: nn.Module) -> None:
        factors = self.paramwise_cfg['lr_mult']
        groups = defaultdict(list)
        for name, parameter in module.named_parameters():
            if parameter.requires_grad:
                factor = next((factors[part] for part in name.split('.') if part in factors), 1)
                groups[factor].append(parameter)
        is_adam = self.optimizer_cfg['type'] in ('Adam', 'AdamW')
        fused = is_adam and torch.__version__ >= '2.4' and next(module.parameters()).is_cpu
        for factor, group in groups.items():
            params.append(
                dict(params=group, lr=self.base_lr * factor, **({'fused': True} if fused else {}))
            )
