"""Semi-supervised detectors. `TeacherHook` ends their burn-in and updates their teacher."""

from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
import torch
from mmdet.models import SemiBaseDetector, SoftTeacher
from mmdet.models.utils import rename_loss_dict, reweight_loss_dict
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from mmengine.config import ConfigDict
from mmengine.structures import InstanceData
from torch import Tensor
from torch.nn.modules.batchnorm import _BatchNorm

from ...utils.attributes import overridden
from ..box_precision import project_in_fp32, projecting_in_fp32
from ..task_modules.batched import has_area

Samples = list[DetDataSample]


def _features_in_one_pass(detector: Any, *batches: Tensor) -> AbstractContextManager:
    """Runs the backbone once on all the batches, concatenated, and reuses that within the block.

    Skipped when batch norm is in training mode, because its statistics would mix the batches, and
    when the batches differ in image size.
    """
    mixes_images = any(isinstance(m, _BatchNorm) and m.training for m in detector.modules())
    if mixes_images or len({batch.shape[1:] for batch in batches}) > 1:
        return nullcontext()
    levels = [x.split([*map(len, batches)]) for x in detector.extract_feat(torch.cat(batches))]
    features = dict(zip(batches, zip(*levels, strict=True), strict=True))
    return overridden([detector], 'extract_feat', lambda _: features.__getitem__)


class BurnInDetector(SemiBaseDetector):
    """A teacher-student detector with a supervised burn-in, which `TeacherHook` ends.

    Until then it trains on labelled images only, and predicts with the student. Labelled images may
    come in two views of one geometry, as the branches `sup` and `sup_strong`.

    Args:
        semi_test_cfg: As in mmdet's `SemiBaseDetector`, whose other arguments it takes too:
            `predict_on='student'` predicts with the student after the burn-in as well.
    """

    has_teacher: Tensor

    def __init__(self, semi_test_cfg: dict | None = None, **kwargs: Any) -> None:
        super().__init__(semi_test_cfg=ConfigDict(semi_test_cfg or {}), **kwargs)
        self.register_buffer('has_teacher', torch.tensor(False))

    def loss(self, inputs: dict[str, Tensor], samples: dict[str, Samples]) -> dict[str, Tensor]:
        if 'sup_strong' in inputs:
            inputs = dict(inputs, sup=torch.cat([inputs['sup'], inputs['sup_strong']]))
            samples = dict(samples, sup=samples['sup'] + samples['sup_strong'])
        if not self.has_teacher:
            return self.loss_by_gt_instances(inputs['sup'], samples['sup'])
        with (
            _features_in_one_pass(self.student, inputs['sup'], inputs['unsup_student']),
            projecting_in_fp32(),
        ):
            losses = super().loss(inputs, samples)
        counts = [self.count_pseudo_boxes(sample) for sample in samples['unsup_student']]
        return dict(losses, pseudo_boxes_per_image=torch.tensor(sum(counts) / len(counts)))

    @property
    def predicting_model(self) -> Any:
        return self.teacher if self.has_teacher else self.student

    def count_pseudo_boxes(self, sample: DetDataSample) -> int:
        return len(sample.gt_instances)

    def predict(self, batch_inputs: Tensor, batch_data_samples: Samples) -> Samples:
        if self.has_teacher:
            return super().predict(batch_inputs, batch_data_samples)
        return self.student(batch_inputs, batch_data_samples, mode='predict')

    def _load_from_state_dict(self, state_dict: dict, prefix: str, *args: Any) -> None:
        if f'{prefix}has_teacher' not in state_dict:
            # mmdet's own checkpoints have a teacher; a plain detector's goes into both models.
            paired = any(name.startswith('teacher.') for name in state_dict)
            if not paired:
                plain = dict(state_dict)
                state_dict.clear()
                for role in ('student', 'teacher'):
                    state_dict.update({f'{role}.{name}': value for name, value in plain.items()})
            state_dict[f'{prefix}has_teacher'] = torch.tensor(paired)
        super()._load_from_state_dict(state_dict, prefix, *args)


def _boxes_in_view(found: InstanceData, seen: DetDataSample, view: DetDataSample) -> InstanceData:
    """Maps boxes from the augmented view `seen` to `view`, and drops those that leave it."""
    found = InstanceData(bboxes=found.bboxes, labels=found.labels, scores=found.scores)
    source, target = (sample.get('homography_matrix', np.eye(3)) for sample in (seen, view))
    if np.array_equal(source, target):
        return found
    matrix = found.bboxes.new_tensor(target @ np.linalg.inv(source))
    found.bboxes = project_in_fp32(found.bboxes, matrix, view.img_shape)
    return found[has_area(found.bboxes)]


@MODELS.register_module()
class UnbiasedTeacher(BurnInDetector):
    """Liu et al. 2021: the teacher's confident boxes train classification, and never regression.

    Args:
        detector: The config of both models. Its box head should use `SoftmaxFocalLoss`.
        semi_train_cfg: `cls_pseudo_thr` is the score above which a teacher's box is a label, and
            `unsup_weight` the weight of the loss on unlabelled images.
    """

    @torch.no_grad()
    def get_pseudo_instances(self, batch_inputs: Tensor, batch_data_samples: Samples) -> tuple:
        self.teacher.eval()
        return self.teacher.predict(batch_inputs, batch_data_samples, rescale=False), {}

    def project_pseudo_instances(self, teacher_samples: Samples, samples: Samples) -> Samples:
        """Gives each of the student's views the boxes that the teacher is sure of."""
        for seen, sample in zip(teacher_samples, samples, strict=True):
            found = _boxes_in_view(seen.pred_instances, seen, sample)
            (confident,) = torch.where(found.scores > self.semi_train_cfg.cls_pseudo_thr)
            sample.gt_instances = found[confident]
        return samples

    def loss_by_pseudo_instances(
        self, batch_inputs: Tensor, batch_data_samples: Samples, batch_info: Any = None
    ) -> dict[str, Tensor]:
        losses = self.student.loss(batch_inputs, batch_data_samples)
        classification = {name: loss for name, loss in losses.items() if name.endswith('_cls')}
        weight = self.semi_train_cfg.get('unsup_weight', 1.0)
        return rename_loss_dict('unsup_', reweight_loss_dict(classification, weight))


@MODELS.register_module()
class BurnInSoftTeacher(BurnInDetector, SoftTeacher):
    """mmdet's `SoftTeacher`, with its arguments, a burn-in and a logged count of pseudo boxes."""

    def get_pseudo_instances(self, batch_inputs: Tensor, batch_data_samples: Samples) -> tuple:
        self.teacher.eval()  # mmdet leaves it in training mode, which drifts its batch norm
        return super().get_pseudo_instances(batch_inputs, batch_data_samples)

    def count_pseudo_boxes(self, sample: DetDataSample) -> int:
        # It keeps weaker boxes too, for the RPN and for regression.
        return int((sample.gt_instances.scores > self.semi_train_cfg.cls_pseudo_thr).sum())
