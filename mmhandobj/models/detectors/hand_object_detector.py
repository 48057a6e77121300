from typing import Any

from mmdet.models import FasterRCNN
from mmdet.registry import MODELS
from mmdet.structures import DetDataSample
from torch import Tensor

from ...utils.precision import fast_precision
from ..dense_heads import BatchedRPNHead
from .teacher_weights import LoadsTeacherWeights


@MODELS.register_module()
class HandObjectDetector(LoadsTeacherWeights, FasterRCNN):
    """A Faster R-CNN for a `HandObjectRoIHead`. It also loads teacher-student checkpoints.

    Args:
        half: Predict in fp16 or bf16 where the hardware has it.
    """

    def __init__(self, half: bool = True, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.predict_in_half = half

    def loss(self, batch_inputs: Tensor, batch_data_samples: list[DetDataSample]) -> dict:
        if not isinstance(self.rpn_head, BatchedRPNHead):
            return super().loss(batch_inputs, batch_data_samples)
        # This head reads no labels, so mmdet's deep copy of the batch to zero them is spared.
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
