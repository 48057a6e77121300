"""Adapting while frames arrive."""

from pathlib import Path

import cv2
import numpy as np
import torch
from mmengine.dataset import Compose, pseudo_collate
from mmengine.optim import build_optim_wrapper
from mmengine.registry import MODELS, DefaultScope

from ...checkpoints import write_checkpoint
from ...engine.labeller import Estimate, estimates
from ...engine.mask_teachers import load_mask_teacher
from ...engine.pseudo_label_rules import UncertaintyWeighting
from ...io.atomic import new_file
from ...io.pixels import as_bgr
from ...models.loading import load_segmentor
from ...models.segmentors.views import Views
from ...structures.hand_maps import HandMaps
from ...structures.pseudo_labels import pack_pseudo_label
from ...utils.errors import InputError
from .segmentors import OWN_VIEWS, SegmentorTask, adaptation_config
from .teachers import choose_teacher


class OnlineAdapter:
    """Returns each frame's mask, and keeps learning from a bounded, even sample of the past.

    Labels come from a teacher that never changes, so that errors cannot feed on themselves.

    Args:
        model, teacher: Zoo names or checkpoints. The teacher `self` is a copy of the model.
            By default that teaches a checkpoint, and `hands-accurate` teaches a zoo model.
        buffer_size: Labelled frames to keep.
        every: Label a frame and take a training step on every `every`th frame.
    """

    def __init__(
        self,
        model: str | Path = 'hands-fast',
        teacher: str | Path | None = None,
        buffer_size: int = 64,
        every: int = 10,
        device: str | None = None,
    ) -> None:
        if min(buffer_size, every) < 1:
            raise InputError(f'buffer_size and every are 1 or more, not {buffer_size} and {every}')
        self.buffer_size, self.every = buffer_size, every
        self._student = load_segmentor(model, device)
        teacher = choose_teacher(model, teacher, SegmentorTask.zoo_teacher)
        self._teacher = load_mask_teacher(teacher, device)
        self._views = Views(**OWN_VIEWS) if teacher == str(model) else None
        self._cfg = cfg = adaptation_config(self._student)
        steps = cfg.train_dataloader.dataset.dataset.pipeline
        with DefaultScope.overwrite_default_scope('mmseg'):
            self.model = MODELS.build(cfg.model).to(self._student.model.data_preprocessor.device)
            self._augment = Compose([step for step in steps if 'Load' not in step.type])
            self._optimizer = build_optim_wrapper(self.model, cfg.optim_wrapper)
        self.model.load_state_dict(self._student.model.state_dict())
        self._student.model = self.model.train()
        self.buffer: list[dict] = []
        self.frames_seen = self.steps = self._offered = 0

    def __call__(self, image: np.ndarray) -> np.ndarray:
        """Maps a uint8 BGR frame to its boolean mask, predicted before learning from it."""
        image = as_bgr(image)
        (estimate,) = estimates(self.model, [[self._student.pack(image)]])
        if self.frames_seen % self.every == 0:
            packed = [[self._teacher.pack(image)]]
            (labelled,) = estimates(self._teacher.model, packed, self._views)
            # Long stretches without hands would teach it to find none.
            if SegmentorTask().shows_a_hand(labelled):
                self._remember(image, labelled)
                self._step()
        self.frames_seen += 1
        return HandMaps.from_probabilities(estimate.probs, estimate.variance, image.shape).mask > 0

    def _remember(self, image: np.ndarray, labelled: Estimate) -> None:
        """Offers a labelled frame to the buffer, which reservoir sampling keeps even."""
        label = pack_pseudo_label(*UncertaintyWeighting()(*labelled[1:])).cpu().numpy()
        small = cv2.resize(image, label.shape[::-1], interpolation=cv2.INTER_AREA)
        self._offered += 1
        if len(self.buffer) < self.buffer_size:
            self.buffer.append(dict(img=small, gt_seg_map=label))
        elif (slot := np.random.randint(self._offered)) < self.buffer_size:
            self.buffer[slot] = dict(img=small, gt_seg_map=label)

    def _step(self) -> None:
        self.steps += 1
        for group in self._optimizer.param_groups:  # Adam's first steps are too large
            group['lr'] = group.setdefault('full_lr', group['lr'] / 2) * min(1, self.steps / 20)
        drawn = np.random.randint(len(self.buffer), size=4)
        batch = pseudo_collate([self._augment(dict(self.buffer[index])) for index in drawn])
        with torch.enable_grad():
            self.model.train_step(batch, self._optimizer)

    def save(self, path: str | Path) -> None:
        """Writes a new checkpoint, which `predict` and this class take as a model."""
        with new_file(Path(path).expanduser()) as file:
            write_checkpoint(
                file, self.model.state_dict(), self._cfg.pretty_text, self._student.classes
            )
