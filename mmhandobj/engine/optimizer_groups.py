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
    """

    def add_params(self, params: list[dict], module: nn.Module) -> None:
        factors = self.paramwise_cfg['lr_mult']
        groups = defaultdict(list)
        for name, parameter in module.named_parameters():
            if parameter.requires_grad:
                factor = next((factors[part] for part in name.split('.') if part in factors), 1)
                groups[factor].append(parameter)
        params += [dict(params=group, lr=self.base_lr * factor) for factor, group in groups.items()]
        on_cpu = all(parameter.is_cpu for parameter in module.parameters())
        if (
            on_cpu
            and self.optimizer_cfg['type'] in ('Adam', 'AdamW')
            and torch.__version__ >= '2.4'
        ):
            self.optimizer_cfg = {'fused': True, **self.optimizer_cfg}
