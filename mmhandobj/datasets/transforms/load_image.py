"""Loading training images the way `predict` reads them."""

from pathlib import Path

import cv2
from mmcv.transforms import LoadImageFromFile
from mmengine.registry import TRANSFORMS

from ...io.images import read_image
from ...utils.errors import InputError


@TRANSFORMS.register_module()
class LoadUprightImage(LoadImageFromFile):
    """mmcv's `LoadImageFromFile`, with its arguments, and two differences.

    An unreadable file raises an error that names it, unless `ignore_empty` is set. A WebP is turned
    upright by its EXIF tag, which OpenCV before 4.12 does only for other formats.

    `SafeRunner` uses this wherever a pipeline says `LoadImageFromFile`.
    """

    def transform(self, results: dict) -> dict | None:
        path = Path(results['img_path'])
        try:
            if path.suffix.lower() != '.webp' or self.color_type != 'color' or not path.is_file():
                return super().transform(results)
            image = read_image(path).astype('float32' if self.to_float32 else 'uint8')
        except (AssertionError, cv2.error, InputError) as error:
            if self.ignore_empty:
                return None
            if isinstance(error, InputError):
                raise
            raise InputError(f'{results["img_path"]}: not a readable image') from None
        return dict(results, img=image, img_shape=image.shape[:2], ori_shape=image.shape[:2])
