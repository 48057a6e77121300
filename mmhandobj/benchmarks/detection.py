import copy
from collections.abc import Iterator

import torch
from mmdet.structures import DetDataSample
from mmengine.config import Config
from mmengine.device import get_device
from mmengine.optim import build_optim_wrapper
from mmengine.registry import MODELS, DefaultScope
from mmengine.structures import InstanceData

from ..apis import load_config
from .timing import Comparison, median_seconds


def _batch(size: tuple[int, int], count: int) -> dict:
    truth = InstanceData(
        bboxes=torch.tensor([[60.0, 90, 170, 190], [200, 70, 290, 160]]), labels=torch.arange(2)
    )
    sample = DetDataSample(metainfo=dict(img_shape=size), gt_instances=truth)
    return dict(
        inputs=list(torch.randint(256, (count, 3, *size), dtype=torch.uint8)),
        data_samples=[sample.clone() for _ in range(count)],
    )


def _step_seconds(cfg: Config, batch: dict) -> float:
    with DefaultScope.overwrite_default_scope('mmdet'):
        model = MODELS.build(cfg.model)
        model.to(get_device()).train()
        optimizer = build_optim_wrapper(model, cfg.optim_wrapper)
    return median_seconds(lambda: model.train_step(batch, optimizer), 7, warm_up=3)


def detector_training() -> Iterator[Comparison]:
    """Against the same network with mmdet's own detector, heads and fp32 optimiser wrapper."""
    ours = load_config('configs/semi_supervised/supervised_r18_surgery.py')
    stock = copy.deepcopy(ours)
    stock.model.type, stock.optim_wrapper.type = 'FasterRCNN', 'OptimWrapper'
    stock.model.rpn_head.type, stock.model.roi_head.type = 'RPNHead', 'StandardRoIHead'
    del stock.model.roi_head.attribute_head
    batch = _batch((288, 384), 8)
    times = (_step_seconds(cfg, batch) for cfg in (stock, ours))
    yield Comparison('Light detector, a training step on 8 images of 384x288', *times)
