"""Writing a model's predictions for every frame of an input."""

import functools
import json
import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
from mmengine.dist import barrier, get_dist_info, is_main_process

from ...io.atomic import replacing
from ...io.frames import FrameSource
from ...io.images import write_image
from ...io.output_folder import open_run
from ...utils.errors import InputError
from ...utils.prefetch import map_ahead
from ...utils.progress import with_progress
from ...visualization.boxes import draw_boxes
from ...visualization.overlay_writer import OverlayWriter
from .predictor import Predicted, Predictor
from .prelabels import write_coco
from .results import HandMaps, detection_record
from .resuming import finished_frames


@dataclass(frozen=True)
class PredictOptions:
    """`coco` also saves the frames, and the predictions as their annotations."""

    score_thr: float = 0.3
    draw: bool = True
    coco: bool = False


def _write_frame(
    predicted: Predicted, predictor: Predictor, out: Path, options: PredictOptions
) -> tuple[Predicted, dict, np.ndarray | None]:
    """Writes the frame's own files, and returns its line and its overlay."""
    frame, sample = predicted
    if predictor.segments:
        maps, record = HandMaps.of(sample, frame.image.shape), {}
        for key, folder in dict(mask='masks', uncertainty='uncertainty').items():
            if getattr(maps, key) is not None:
                record[key] = f'{folder}/{frame.stem}.png'
                write_image(out / record[key], getattr(maps, key))
        picture = maps.draw(frame.image) if options.draw else None
    else:
        found = sample.pred_instances, predictor.classes, options.score_thr
        record = detection_record(*found)
        picture = draw_boxes(frame.image, *found) if options.draw else None
    if options.coco:
        record['image'] = f'images/{frame.stem}.jpg'
        write_image(out / record['image'], frame.image)
    return predicted, dict(file=frame.file or None, frame=frame.index, **record), picture


def written(
    predicted: Iterable[Predicted], predictor: Predictor, lines_file: Path, options: PredictOptions
) -> Iterator[Predicted]:
    """Passes predictions on, once their files are beside `lines_file` and their line is in it."""
    out, threads = lines_file.parent, max(1, min(8, (os.cpu_count() or 1) // 2))
    write = functools.partial(_write_frame, predictor=predictor, out=out, options=options)
    with (
        lines_file.open('a', buffering=1) as lines,
        closing(OverlayWriter(out / 'overlays')) as overlays,
    ):
        for item, record, picture in map_ahead(write, predicted, threads, threads + 1):
            if picture is not None:
                overlays.add(item[0], picture)
            lines.write(json.dumps(record) + '\n')  # last, so that a line vouches for its files
            yield item


def _merge(parts: list[Path], whole: Path) -> None:
    with replacing(whole) as merged:
        for part in parts:
            with part.open('rb') as lines:
                merged.writelines(lines)


def predict(
    frames: FrameSource,
    predictor: Predictor,
    out: Path,
    options: PredictOptions,
    resume: bool = False,
) -> int:
    """Writes `predictions.jsonl`, overlays and any masks under `out`.

    Each rank takes a run of the files. Returns how many frames this one did.
    """
    rank, ranks = get_dist_info()
    coco_file = out / 'annotations.json'
    if resume and options.coco and coco_file.exists():
        raise InputError(f'{coco_file}: the run is finished, and this may hold your corrections')
    if is_main_process():
        source = dict(input=str(frames.root.resolve()), stride=frames.stride, ranks=ranks)
        open_run(out, dict(model=predictor.name, **source, **asdict(options)), resume)
    barrier()
    total, whole = len(frames.files), out / 'predictions.jsonl'
    frames.files = frames.files[rank * total // ranks : (rank + 1) * total // ranks]
    parts = [out / f'.rank{each}.jsonl' for each in range(ranks)] if ranks > 1 else [whole]

    finished = finished_frames(parts[rank], frames, out / 'overlays' if options.draw else None)
    predicted = predictor.stream(frames.remaining(finished))
    done = written(predicted, predictor, parts[rank], options)
    count = sum(1 for _ in with_progress(done, frames.estimated_length()))
    if ranks == 1 and frames.errors and not whole.stat().st_size:  # leave `out` free for a retry
        whole.unlink()
        (out / 'run.json').unlink()
        frames.raise_errors()
    barrier()
    if is_main_process() and ranks > 1:
        _merge(parts, whole)
    if is_main_process() and options.coco:
        write_coco(whole, coco_file, predictor.classes[predictor.segments :])
    return count
