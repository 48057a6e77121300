"""SAM 2.1 (Ravi et al. 2024), which redraws a detector's masks more exactly. It is optional."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
import torch
from mmengine.device import get_device
from torch import Tensor

from ..structures.detections import Detection
from ..structures.frame_result import FrameResult
from ..utils.device import checked_device
from ..utils.errors import InputError
from ..utils.precision import fast_precision

_REPOSITORY, _REVISION = 'facebook/sam2.1-hiera-tiny', 'de431c4043854a71d8101e17995dfe596bf101a5'
_SIDE = 1024
_MEAN, _STD = torch.tensor([123.675, 116.28, 103.53]), torch.tensor([58.395, 57.12, 57.375])
# An outline that overlaps the detector's less than this is of something else in the box.
_MIN_IOU = 0.5


def _iou(first: np.ndarray, second: np.ndarray) -> float:
    return int((first & second).sum()) / max(1, int((first | second).sum()))


def chosen_outline(candidates: Sequence[np.ndarray], own: np.ndarray | None) -> np.ndarray:
    """Of SAM's masks for one box, best first, the one that is most like the detector's `own`.

    A box can mean the fingers, the arm or the hand with its object, and SAM offers each.
    """
    if own is None:
        return candidates[0]
    likest = max(candidates, key=lambda mask: _iou(mask, own))
    return likest if _iou(likest, own) >= _MIN_IOU else own


class Sam:
    """Outlines detections, with their boxes as prompts. Its weights come from Hugging Face."""

    def __init__(self, device: str | None = None) -> None:
        try:
            from transformers import Sam2Model
            from transformers.utils import logging
        except ImportError:
            raise InputError("SAM needs transformers: pip install 'mmhandobj[sam]'") from None
        logging.set_verbosity_error()  # the file also holds the video model, which is not used
        logging.disable_progress_bar()
        try:
            model = Sam2Model.from_pretrained(_REPOSITORY, revision=_REVISION)
        except OSError as error:
            raise InputError(
                f'{_REPOSITORY} could not be fetched from Hugging Face, and is not in its cache'
            ) from error
        self.device = checked_device(device or get_device())
        self.model = model.to(self.device).eval()

    @torch.inference_mode()
    def _mask_logits(self, image: np.ndarray, boxes: Tensor) -> np.ndarray:
        """(N, 3, 256, 256) logits of three masks for each box, best first."""
        rgb = torch.from_numpy(cv2.cvtColor(cv2.resize(image, (_SIDE, _SIDE)), cv2.COLOR_BGR2RGB))
        pixels = ((rgb - _MEAN) / _STD).permute(2, 0, 1)
        prompts = boxes * _SIDE / boxes.new_tensor(image.shape[1::-1]).repeat(2)
        with fast_precision(self.device):
            found = self.model(
                pixel_values=pixels[None].to(self.device), input_boxes=prompts[None].to(self.device)
            )
        order = found.iou_scores[0].argsort(dim=1, descending=True)
        ranked = found.pred_masks[0].take_along_dim(order[..., None, None], dim=1)
        return ranked.float().cpu().numpy()

    def masks(self, image: np.ndarray, detections: Sequence[Detection]) -> list[np.ndarray]:
        """An (H, W) bool mask for each detection in a uint8 BGR image."""
        if not detections:
            return []
        logits = self._mask_logits(image, torch.tensor([found.bbox for found in detections]))
        return [
            chosen_outline([cv2.resize(each, image.shape[1::-1]) > 0 for each in three], found.mask)
            for three, found in zip(logits, detections, strict=True)
        ]

    def redraw(self, result: FrameResult) -> FrameResult:
        """A detector's result, with SAM's masks."""
        masks = iter(self.masks(result.frame.image, [*result.hands, *result.objects]))
        return replace(
            result,
            hands=[replace(hand, mask=next(masks)) for hand in result.hands],
            objects=[replace(found, mask=next(masks)) for found in result.objects],
        )
