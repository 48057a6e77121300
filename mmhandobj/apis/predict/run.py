"""`mmhandobj predict`: runs a model on every frame of an input, in one process or several."""

from dataclasses import asdict
from pathlib import Path

from mmengine.dist import barrier, get_dist_info, is_main_process

from ...io.atomic import replacing
from ...io.frames import FrameSource
from ...io.output_folder import open_run
from ...utils.errors import InputError
from ...utils.progress import with_progress
from .predictor import Predictor
from .prelabels import write_coco
from .resuming import finished_frames
from .writers import PredictOptions, write_results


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
    results = predictor.stream(frames.remaining(finished), options.score_thr)
    done = write_results(results, parts[rank], options)
    count = sum(1 for _ in with_progress(done, frames.estimated_length()))
    if ranks == 1 and frames.errors and not whole.stat().st_size:  # leave `out` free for a retry
        whole.unlink()
        (out / 'run.json').unlink()
        frames.raise_errors()
    barrier()
    if is_main_process() and ranks > 1:
        _merge(parts, whole)
    if is_main_process() and options.coco:
        write_coco(whole, coco_file, predictor.foreground_classes)
    barrier()  # a rank that exits with an error would have the launcher kill the one that merges
    return count
