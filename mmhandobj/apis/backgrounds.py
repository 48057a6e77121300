"""Picking backgrounds: frames that show no hand and no object in contact."""

import heapq
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ..engine.predictor import Predictor
from ..io.frames import FrameSource
from ..io.images import write_image
from ..utils.errors import InputError
from ..utils.progress import with_progress
from ..visualization.layout import grid, put_label

_SHEET_COLUMNS, _SHEET_FRAMES, _THUMBNAIL = 8, 64, (224, 168)


@dataclass
class Picked:
    """How many frames were kept or left out, and the least of the frames' best scores."""

    kept: int = 0
    occupied: int = 0
    duplicates: int = 0
    lowest_score: float = 1.0


class DuplicateFilter:
    """Remembers images by a 64-bit difference hash, which noise and re-encoding barely change."""

    def __init__(self, max_distance: int) -> None:
        self.max_distance = max_distance
        self._hashes = bytearray()

    def is_new(self, image: np.ndarray) -> bool:
        """Whether the image is unlike all that were new before."""
        small = cv2.resize(image, (9, 8), interpolation=cv2.INTER_AREA).sum(axis=2)
        code = np.packbits(small[:, 1:] > small[:, :-1])
        if self._hashes:
            known = np.frombuffer(bytes(self._hashes), np.uint8).reshape(-1, 8)
            if np.unpackbits(known ^ code, axis=1).sum(axis=1).min() <= self.max_distance:
                return False
        self._hashes += code.tobytes()
        return True


def contact_sheet_path(out: Path) -> Path:
    """The sheet lies beside the folder, because inside it would be taken for a background."""
    return out.resolve().with_name(f'{out.resolve().name}_contact_sheet.jpg')


def pick_backgrounds(
    frames: FrameSource,
    detector: Predictor,
    out: Path,
    score_thr: float = 0.1,
    max_distance: int = 6,
) -> Picked:
    """Saves the frames with no detection from `score_thr` up, less near-duplicates.

    The contact sheet shows those with the highest scores, the likeliest to hide a hand.
    """
    if detector.kind != 'detector':
        raise InputError('picking backgrounds needs a detector, and this model is a segmentor')
    duplicates, picked = DuplicateFilter(max_distance), Picked()
    doubtful: list[tuple[float, str, np.ndarray]] = []
    for result in with_progress(detector.stream(frames, score_thr=0), frames.estimated_length()):
        frame = result.frame
        score = max((found.score for found in (*result.hands, *result.objects)), default=0.0)
        picked.lowest_score = min(picked.lowest_score, score)
        if score >= score_thr:
            picked.occupied += 1
        elif not duplicates.is_new(frame.image):
            picked.duplicates += 1
        else:
            picked.kept += 1
            write_image(out / f'{frame.stem}.jpg', frame.image)
            thumbnail = cv2.resize(frame.image, _THUMBNAIL, interpolation=cv2.INTER_AREA)
            heapq.heappush(doubtful, (score, frame.stem, thumbnail))
            if len(doubtful) > _SHEET_FRAMES:
                heapq.heappop(doubtful)
    if doubtful:
        tiles = [
            put_label(thumbnail, f'{score:.2f} {stem[-24:]}')
            for score, stem, thumbnail in sorted(doubtful, reverse=True)
        ]
        write_image(contact_sheet_path(out), grid(tiles, min(len(tiles), _SHEET_COLUMNS)))
    return picked
