import copy
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
import torch
from mmdet.engine import MeanTeacherHook
from mmdet.structures import DetDataSample
from mmengine.config import Config, ConfigDict
from mmengine.device import get_device
from mmengine.optim import build_optim_wrapper
from mmengine.registry import MODELS, DefaultScope
from mmengine.structures import InstanceData

from ..apis import HandObjectInferencer, load_config
from ..engine import TeacherHook
from .inputs import photo
from .timing import Comparison, median_seconds


def _batch(size: tuple[int, int], count: int) -> dict:
    truth = InstanceData(
        bboxes=torch.tensor([[60.0, 90, 170, 190], [200, 70, 290, 160]]), labels=torch.arange(2)
    )
    meta = dict(
        img_shape=size, ori_shape=size, scale_factor=(1, 1), homography_matrix=np.eye(3, dtype='f')
    )
    sample = DetDataSample(metainfo=meta, gt_instances=truth)
    return dict(
        inputs=list(torch.randint(256, (count, 3, *size), dtype=torch.uint8)),
        data_samples=[sample.clone() for _ in range(count)],
    )


def _build(cfg: Config) -> Any:
    with DefaultScope.overwrite_default_scope('mmdet'):
        return MODELS.build(cfg.model).to(get_device())


def _stock(cfg: Config) -> Config:
    """The same network with mmdet's own classes, in fp32."""
    cfg = copy.deepcopy(cfg)
    detector = cfg.model.get('detector', cfg.model)
    detector.type, detector.rpn_head.type = 'FasterRCNN', 'RPNHead'
    detector.roi_head.type = 'StandardRoIHead'
    del detector.roi_head.attribute_head
    if 'detector' in cfg.model:
        cfg.model.update(type='SemiBaseDetector', semi_test_cfg=ConfigDict())
    cfg.optim_wrapper = ConfigDict(
        optimizer=cfg.optim_wrapper.optimizer, clip_grad=cfg.optim_wrapper.clip_grad
    )
    return cfg


def _teacher_update(model: Any) -> Callable[[], object]:
    if not hasattr(model, 'teacher'):
        return lambda: None
    if not hasattr(model, 'has_teacher'):
        return partial(MeanTeacherHook().momentum_update, model, 0.01)
    hook = TeacherHook(burn_in=0, keep_rate=0.99)
    hook.attach(model)
    model.has_teacher.fill_(True)
    return hook.update


def _step(cfg: Config, batch: dict) -> Callable[[], object]:
    model = _build(cfg).train()
    optimizer, update = build_optim_wrapper(model, cfg.optim_wrapper), _teacher_update(model)
    return lambda: (model.train_step(batch, optimizer), update())


def detector_training() -> Iterator[Comparison]:
    branches = dict.fromkeys(['sup', 'unsup_teacher', 'unsup_student'], (288, 384))
    views = {name: _batch(size, 4) for name, size in branches.items()}
    paired = {key: {name: views[name][key] for name in views} for key in views['sup']}
    for work, name, batch in [
        ('a training step on 8 images', 'supervised', _batch((288, 384), 8)),
        ('a teacher-student step on 4 + 4 images', 'unbiased-teacher', paired),
    ]:
        ours = load_config(f'configs/semi_supervised/{name}_r18_surgery.py')
        times = median_seconds(_step(_stock(ours), batch), _step(ours, batch), rounds=11, warm_up=3)
        yield Comparison(f'Light detector, {work} of 384x288', *times)


@torch.no_grad()
def detector_inference() -> Iterator[Comparison]:
    """Against Shan et al.'s R101-C4 in fp32 at 1000x600, with its 300 proposals."""
    theirs = _build(load_config('configs/_base_/models/shan_r101_c4.py', {'model.half': False}))
    theirs.roi_head.test_cfg.max_per_img = 4  # untrained, it would find a hundred hands
    their_frame = partial(theirs.eval().test_step, _batch((600, 1000), 1))
    frames, names = [photo(1280, 720)] * 16, HandObjectInferencer.list_models()
    ours = [partial(HandObjectInferencer(name, show_progress=False), frames) for name in names]
    peer, *times = median_seconds(their_frame, *ours, rounds=5)
    for name, seconds in zip(names, times, strict=True):
        work = f'`{name}`, a 720p array to boxes, masks and links'
        yield Comparison(work, peer, seconds / len(frames))
