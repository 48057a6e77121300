"""`LoadImageFromFile` fails on a bad file with an assertion, or with an error that names none.

Before OpenCV 4.12, it also leaves a WebP on its side where it turns a JPEG upright.
"""

import functools
from pathlib import Path

import cv2
from mmcv.transforms import LoadImageFromFile

from ..utils.errors import InputError


def apply() -> None:
    # Not at the top: the datasets need `mmcv._ext` to be in place.
    from ..io.images import read_image

    load = LoadImageFromFile.transform

    @functools.wraps(load)
    def load_or_name(transform: LoadImageFromFile, results: dict) -> dict | None:
        path = Path(results['img_path'])
        if path.suffix.lower() == '.webp' and transform.color_type == 'color' and path.is_file():
            image = read_image(path).astype('float32' if transform.to_float32 else 'uint8')
            return dict(results, img=image, img_shape=image.shape[:2], ori_shape=image.shape[:2])
        try:
            return load(transform, results)
        except (AssertionError, cv2.error):
            raise InputError(f'{results["img_path"]}: not a readable image') from None

    LoadImageFromFile.transform = load_or_name
