"""Writes each frame's result: its masks, its overlay and its line of `predictions.jsonl`."""

import functools
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ...io.images import write_image
from ...structures.frame_result import FrameResult
from ...structures.hand_maps import HandMaps
from ...utils.prefetch import map_ahead
from ...visualization.overlay_writer import OverlayWriter
from ...visualization.results import draw_result
from .records import detection_record, frame_record


@dataclass(frozen=True)
class PredictOptions:
    """What `predict` keeps and writes.

    Attributes:
        score_thr: Boxes that score less are dropped.
        draw: Write overlays.
        coco: Also save the frames, and the predictions as their COCO annotations.
        sam: Redraw a detector's masks with SAM 2.1.
    """

    score_thr: float = 0.3
    draw: bool = True
    coco: bool = False
    sam: bool = False


def _write_once(path: Path, image: np.ndarray) -> None:
    """Keeps a file that the interrupted run wrote, because the user may have edited it since."""
    if not path.exists():
        write_image(path, image)


def _write_maps(maps: HandMaps, stem: str, out: Path) -> dict[str, str]:
    """Returns the paths of the files, relative to `out`, under the keys of the frame's line."""
    paths = dict(mask=f'masks/{stem}.png')
    _write_once(out / paths['mask'], maps.mask)
    if maps.uncertainty is not None:
        paths['uncertainty'] = f'uncertainty/{stem}.png'
        _write_once(out / paths['uncertainty'], maps.uncertainty)
    return paths


def _write_frame(
    result: FrameResult, out: Path, options: PredictOptions
) -> tuple[FrameResult, dict, np.ndarray | None]:
    """Writes the frame's own files, and returns the result with its line and its overlay."""
    frame = result.frame
    if result.maps is None:
        record = detection_record(result)
    else:
        record = frame_record(frame) | _write_maps(result.maps, frame.stem, out)
    if options.coco:
        record['image'] = f'images/{frame.stem}.jpg'
        _write_once(out / record['image'], frame.image)
    return result, record, draw_result(result) if options.draw else None


def write_results(
    results: Iterable[FrameResult], lines_file: Path, options: PredictOptions
) -> Iterator[FrameResult]:
    """Yields each result once its line is in `lines_file` and its files are in that folder.

    Images are drawn and encoded on threads. Nothing is written until the caller iterates.
    """
    out, threads = lines_file.parent, max(1, min(8, (os.cpu_count() or 1) // 2))
    write = functools.partial(_write_frame, out=out, options=options)
    with (
        lines_file.open('a', buffering=1) as lines,
        closing(OverlayWriter(out / 'overlays')) as overlays,
    ):
        for result, record, picture in map_ahead(write, results, threads, threads + 1):
            if picture is not None:
                overlays.add(result.frame, picture)
            # Last, so that a resumed run can trust the files of every line that it finds.
            lines.write(json.dumps(record) + '\n')
            yield result
