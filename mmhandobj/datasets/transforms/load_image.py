"""Loading training images the way `predict` reads them."""

from pathlib import Path

import cv2
from mmcv.transforms import LoadImageFromFile
from mmengine.registry import TRANSFORMS

from ...io.images import read_image
from ...utils.errors import InputError


@TRANSFORMS.register_module()
class LoadUprightImage(LoadImageFromFile):
    """mmcv's `LoadImageFromFile`, with its arguments, which reads colour files as `predict` does.

    That covers HEIC, every EXIF orientation, and 12-bit data in 16-bit files. An unreadable file
    raises an error that names it, unless `ignore_empty` is set. Other colour types, and files on a
    remote backend, go through mmcv's own decoder.

    `SafeRunner` uses this wherever a pipeline says `LoadImageFromFile`.
    """

    def transform(self, results: dict) -> dict | None:
        path = Path(results['img_path'])
        try:
            if self.color_type != 'color' or not path.is_file():
                return super().transform(results)
            image = read_image(path).astype('float32' if self.to_float32 else 'uint8', copy=False)
        except (AssertionError, cv2.error, InputError) as error:
            if self.ignore_empty:
                return None
            if isinstance(error, InputError):
                raise
            raise InputError(f'{results["img_path"]}: not a readable image') from None
        results.update(img=image, img_shape=image.shape[:2], ori_shape=image.shape[:2])
        return results
