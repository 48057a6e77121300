from typing import Any

from mmdet.models import FasterRCNN
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from torch import Tensor

from ...utils.precision import fast_precision
from ..box_precision import extract_rois_in_fp32
from ..dense_heads import BatchedRPNHead
from .teacher_weights import LoadsTeacherWeights


@MODELS.register_module()
class HandObjectDetector(LoadsTeacherWeights, FasterRCNN):
    """A Faster R-CNN for a `HandObjectRoIHead`. It also loads teacher-student checkpoints.

    Args:
        half: Predict in fp16 or bf16 where the hardware has it.
        **kwargs: Those of mmdet's `FasterRCNN`.
    """

    def __init__(self, half: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.predict_in_half = half
        extract_rois_in_fp32(self)

    def loss(self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample]) -> dict:
        if not isinstance(self.rpn_head, BatchedRPNHead):
            return super().loss(batch_inputs, batch_data_samples)
        # mmdet deep-copies the batch to zero the labels for the RPN; this one never reads them.
        x = self.extract_feat(batch_inputs)
        losses, proposals = self.rpn_head.loss_and_predict(
            x, batch_data_samples, self.train_cfg.rpn_proposal
        )
        return {**losses, **self.roi_head.loss(x, proposals, batch_data_samples)}

    def predict(
        self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample], rescale: bool = True
    ) -> list[DetDataSample]:
        with fast_precision(batch_inputs.device, self.predict_in_half):
            return super().predict(batch_inputs, batch_data_samples, rescale)
