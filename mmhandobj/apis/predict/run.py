"""`mmhandobj predict`: runs a model on every frame of an input, in one process or several."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from pathlib import Path

from mmengine.dist import barrier, get_dist_info

from ...engine.predictor import Predictor
from ...io.atomic import replacing
from ...io.frames import FrameSource
from ...io.output_folder import open_run
from ...models.sam import Sam
from ...utils.errors import InputError
from ...utils.progress import with_progress
from ..run_settings import input_settings, model_settings
from .prelabels import write_coco
from .resuming import finished_frames
from .writers import PredictOptions, write_results


def _merge(parts: list[Path], whole: Path) -> None:
    with replacing(whole) as merged:
        for part in parts:
            with part.open('rb') as lines:
                merged.writelines(lines)


@contextmanager
def open_prediction(
    frames: FrameSource, predictor: Predictor, out: Path, settings: dict, resume: bool
) -> Iterator[None]:
    """Opens `out` for a run of this model on these frames, with any further `settings`."""
    source = dict(input_settings(frames), stride=frames.stride)
    with open_run(out, model_settings(predictor.name) | source | settings, resume):
        yield
        lines = out / 'predictions.jsonl'
        if frames.errors and not lines.stat().st_size:  # leave `out` free for another try
            for file in (lines, out / 'run.json'):
                file.unlink()
            frames.raise_errors()


def predict(
    frames: FrameSource,
    predictor: Predictor,
    out: Path,
    options: PredictOptions,
    resume: bool = False,
) -> int:
    """Writes `predictions.jsonl`, overlays and any masks under `out`.

    Under a launcher, each rank takes a share of the files. Returns how many frames this one did.
    """
    rank, ranks = get_dist_info()
    coco_file = out / 'annotations.json'
    if resume and options.coco and coco_file.exists():
        raise InputError(f'{coco_file}: the run is finished, and this may hold your corrections')
    if options.sam and predictor.kind != 'detector':
        raise InputError("--sam needs a detector's boxes as prompts: add --model hand-object")
    sam = Sam(str(predictor.device)) if options.sam else None
    settings = dict(ranks=ranks, **asdict(options))
    with nullcontext() if rank else open_prediction(frames, predictor, out, settings, resume):
        barrier()
        total, whole = len(frames.files), out / 'predictions.jsonl'
        frames.files = frames.files[rank * total // ranks : (rank + 1) * total // ranks]
        parts = [out / f'.rank{each}.jsonl' for each in range(ranks)] if ranks > 1 else [whole]

        finished = finished_frames(parts[rank], frames, out / 'overlays' if options.draw else None)
        results = predictor.stream(frames.remaining(finished), options.score_thr)
        done = write_results(map(sam.redraw, results) if sam else results, parts[rank], options)
        count = sum(1 for _ in with_progress(done, frames.estimated_length()))
        barrier()
        if not rank and ranks > 1:
            _merge(parts, whole)
        if not rank and options.coco and whole.stat().st_size:
            write_coco(whole, coco_file, predictor.foreground_classes)
        # A rank that exits with an error would have the launcher kill the one that merges.
        barrier()
    return count
