"""`LoadImageFromFile` fails on a bad file with an assertion, or with an error that names none."""

import functools

import cv2
from mmcv.transforms import LoadImageFromFile

from ..errors import InputError


def apply() -> None:
    load = LoadImageFromFile.transform

    @functools.wraps(load)
    def load_or_name(transform: LoadImageFromFile, results: dict) -> dict | None:
        try:
            return load(transform, results)
        except (AssertionError, cv2.error):
            raise InputError(f'{results["img_path"]}: not a readable image') from None

    LoadImageFromFile.transform = load_or_name
