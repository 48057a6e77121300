from typing import Any

from mmdet.registry import DATASETS

from ...io.images import list_images
from .base import Frame, HandObjectDataset


@DATASETS.register_module()
class UnlabelledImageDataset(HandObjectDataset):
    """The teacher's images: `images` is a folder, or a text file that lists them."""

    def __init__(self, images: str, **kwargs: Any) -> None:
        self.images = images
        super().__init__(**kwargs)

    def read_frames(self) -> list[Frame]:
        return [Frame(path) for path in list_images(self.images)]
