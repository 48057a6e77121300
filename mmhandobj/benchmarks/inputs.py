"""Synthetic inputs, so that the benchmarks need no data."""

from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np

from ..structures.frame import Frame
from ..visualization.overlay_writer import OverlayWriter


def photo(width: int, height: int) -> np.ndarray:
    """Smooth noise, which decodes about as fast as a photograph."""
    return cv2.resize(np.random.randint(256, size=(135, 240, 3), dtype=np.uint8), (width, height))


def panning_video(folder: Path, size: tuple[int, int], frames: int) -> Path:
    """H.264 at 30 frames a second."""
    scene, writer = photo(*size), OverlayWriter(folder)
    for index in range(frames):
        image = np.roll(scene, 7 * index, axis=1)
        writer.add(Frame('pan', index, image, Fraction(index, 30), f'pan/{index}'), image)
    writer.close()
    return folder / 'pan.mp4'
