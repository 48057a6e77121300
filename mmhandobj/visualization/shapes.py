"""The parts that overlays are drawn from: colours, tinted masks and labels. All draw in place."""

import functools
import threading
import zlib

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

Colour = tuple[int, int, int]

COLOURS: dict[str, Colour] = {
    'left': (255, 160, 30),
    'right': (80, 90, 255),
    'other left': (255, 130, 190),
    'other right': (170, 200, 60),
    'hand': (120, 220, 0),
    'object': (0, 210, 255),
}
_CLASS_COLOURS = ((255, 120, 255), (255, 230, 80), (60, 140, 255))
_OPACITY = 0.4
_FONT_LOCK = threading.Lock()  # FreeType's faces are not safe in threads


def colour_of(name: str) -> Colour:
    """A side's or a class's colour in BGR, which is the same in every run."""
    return COLOURS.get(name) or _CLASS_COLOURS[zlib.crc32(name.encode()) % len(_CLASS_COLOURS)]


def line_width(picture: np.ndarray) -> int:
    return max(1, round(min(picture.shape[:2]) / 360))


def tint(picture: np.ndarray, mask: np.ndarray, colour: Colour) -> None:
    """Tints and outlines a bool mask. Only its bounding box is touched, since frames are large."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    if not width:
        return
    part, inside = (each[y : y + height, x : x + width] for each in (picture, mask.view(np.uint8)))
    blend = np.column_stack([np.eye(3) * (1 - _OPACITY), np.multiply(colour, _OPACITY)])
    cv2.copyTo(cv2.transform(part, blend), inside, part)
    contours, _ = cv2.findContours(inside, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE, offset=(x, y))
    outlines = [cv2.approxPolyDP(contour, 1, closed=True) for contour in contours]
    cv2.polylines(picture, outlines, True, colour, line_width(picture), cv2.LINE_AA)


@functools.lru_cache(512)
def _label(text: str, size: int, colour: Colour) -> np.ndarray:
    with _FONT_LOCK:
        font, margin = ImageFont.load_default(size), size // 3
        plate = Image.new('RGB', (round(font.getlength(text)) + 2 * margin, size + margin), colour)
        middle = plate.width / 2, plate.height / 2
        ImageDraw.Draw(plate).text(middle, text, (20, 20, 20), font, anchor='mm')
    return np.asarray(plate)


def put_tag(picture: np.ndarray, text: str, point: tuple[float, float], colour: Colour) -> None:
    """Writes a small label on a plate of that colour, at `point` but inside the picture."""
    height, width = picture.shape[:2]
    label = _label(text, max(10, round(min(height, width) / 36)), colour)[:height, :width]
    left = max(0, min(round(point[0] - label.shape[1] / 2), width - label.shape[1]))
    top = max(0, min(round(point[1] - label.shape[0] / 2), height - label.shape[0]))
    picture[top : top + label.shape[0], left : left + label.shape[1]] = label
