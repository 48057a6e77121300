"""The models that can label hand masks for another to learn from."""

from pathlib import Path

import numpy as np
import torch
from mmengine.config import Config
from mmengine.dataset import Compose
from mmseg.datasets.transforms import PackSegInputs
from mmseg.models import SegDataPreProcessor
from torch import Tensor, nn

from ..models.loading import LoadedModel, load_segmentor
from ..models.sam import Sam
from ..models.streamlining import streamline
from ..structures.data_samples import to_hands_and_objects
from .predictor import Predictor

SAM = 'sam'
_PROMPTER, _SCORE_THR = 'hand-object', 0.3


class PromptedSam(nn.Module):
    """SAM's outlines of the hands that `hand-object` finds, in the form of a segmentor."""

    def __init__(self, device: str | None = None) -> None:
        super().__init__()
        self.sam, self.detector = Sam(device), Predictor(_PROMPTER, device)
        self.data_preprocessor = SegDataPreProcessor()

    def _hand_mask(self, image: np.ndarray) -> Tensor:
        (sample,) = self.detector.data_samples([image])
        hands, _ = to_hands_and_objects(sample.pred_instances, self.detector.classes, _SCORE_THR)
        masks = [np.zeros(image.shape[:2], bool), *self.sam.masks(image, hands)]
        return torch.from_numpy(np.any(masks, axis=0)).float()

    def estimate(self, images: Tensor) -> Tensor:
        """As `HandSegmentor.estimate`, for BGR images in [0, 255]. It reports no uncertainty."""
        arrays = images.byte().permute(0, 2, 3, 1).contiguous().cpu().numpy()
        masks = torch.stack([*map(self._hand_mask, arrays)])
        return torch.stack([masks, torch.zeros_like(masks)], dim=1)


def load_mask_teacher(name: str | Path, device: str | None = None) -> LoadedModel:
    """A hand segmentor that only predicts: a zoo name, a checkpoint, or `sam`."""
    if name == SAM:
        classes = 'background', 'hand'
        return LoadedModel(PromptedSam(device), Config(), classes, [], Compose([PackSegInputs()]))
    loaded = load_segmentor(name, device)
    streamline(loaded.model)
    return loaded
