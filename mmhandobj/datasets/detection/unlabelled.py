"""Images without boxes, for semi-supervised detection."""

from typing import Any

from mmdet.registry import DATASETS

from ...io.images import list_images
from .base import Frame, HandObjectDataset


@DATASETS.register_module()
class UnlabelledImageDataset(HandObjectDataset):
    """Images without boxes, which the teacher labels in teacher-student training.

    Args:
        images: A folder, searched with its sub-folders, or a text file that lists images.
        **kwargs: The arguments of `HandObjectDataset`.
    """

    def __init__(self, images: str, **kwargs: Any) -> None:
        self.images = images
        super().__init__(**kwargs)

    def read_frames(self) -> list[Frame]:
        return [Frame(path) for path in list_images(self.images)]
