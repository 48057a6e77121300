import copy
from collections.abc import Iterator

import torch
from mmengine.device import get_device
from mmengine.registry import MODELS, DefaultScope

from ..apis import load_config
from .timing import Comparison, median_seconds


def refinenet_inference() -> Iterator[Comparison]:
    """Against the procedure of the UMA authors: T passes in fp32 and training mode, one by one."""
    with DefaultScope.overwrite_default_scope('mmseg'):
        cfg = load_config('configs/_base_/models/refinenet_r101_released.py')
        model = MODELS.build(cfg.model).to(get_device())
    image = torch.randn(1, 3, 256, 256, device=get_device())
    plain = copy.deepcopy(model).train()

    @torch.no_grad()
    def one_by_one() -> None:
        passes = [plain.hand_logits(plain(image), image.shape[2:]) for _ in range(model.samples)]
        torch.var_mean(torch.stack(passes).sigmoid(), dim=0)

    times = (median_seconds(call, 2) for call in (one_by_one, lambda: model.estimate(image)))
    yield Comparison('RefineNet-101 at 256x256, T = 10', *times)
