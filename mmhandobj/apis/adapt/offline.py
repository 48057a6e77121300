"""`mmhandobj adapt`: self-training on a sample of the user's frames, with checks on the result."""

import shutil
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from mmengine.config import Config

from ...checkpoints import read_checkpoint, write_checkpoint
from ...engine.labeller import Estimate, estimates
from ...evaluation.uncertainty_metric import frame_doubt
from ...io.atomic import replacing
from ...io.frames import FrameSource
from ...io.images import evenly_spaced, read_image
from ...io.output_folder import open_run
from ...io.text import read_json
from ...models.loading import LoadedModel, load_segmentor
from ...models.segmentors.views import Views
from ...models.streamlining import streamline
from ...structures.hand_maps import HandMaps
from ...utils.config_parts import find_part
from ...utils.errors import InputError
from ...visualization.masks import draw_mask
from ..run_settings import input_settings, model_settings
from ..train.runs import run_training
from . import guard
from .frames import SavedFrame, save_frames
from .recipe import adaptation_config, choose_teacher, teacher_views
from .report import Outcome, write_report
from .suggestions import doubtful_and_varied

_COMPARED, _SUGGESTED = 4, 8
# Few frames need as many steps as many do.
_MIN_IMAGES_A_ROUND = 240


@dataclass(frozen=True)
class AdaptOptions:
    """`teacher` labels the frames: a zoo name, a checkpoint or `self`. See `choose_teacher`."""

    model: str = 'hands-fast'
    teacher: str | None = None
    max_frames: int = 300


def _estimates(
    loaded: LoadedModel, folder: Path, frames: Sequence[SavedFrame], views: Views | None = None
) -> Iterator[Estimate]:
    batches = ([loaded.pack(read_image(folder / frame.path))] for frame in frames)
    return estimates(streamline(loaded.model), batches, views)


def _train(cfg: Config, options: AdaptOptions, teacher: str, out: Path, frames: int) -> None:
    repeated = cfg.train_dataloader.dataset
    repeated.times = max(repeated.times, -(-_MIN_IMAGES_A_ROUND // frames))
    cfg.load_from, cfg.work_dir = options.model, str(out / 'training')
    repeated.dataset.images = str(out / 'frames' / 'train')
    find_part(cfg.custom_hooks, 'UMAHook').teacher = teacher
    cfg.custom_hooks.append(dict(type='ProgressBarHook'))
    with (out / 'training.log').open('a') as log, redirect_stdout(log), warnings.catch_warnings():
        warnings.simplefilter('ignore')  # mmseg's and mmengine's, about deprecations
        run_training(cfg, resume=True)


def _save_model(source: str, out: Path) -> None:
    stored = read_checkpoint(source)
    meta = stored['meta']
    with replacing(out) as file:
        write_checkpoint(file, stored['state_dict'], meta['cfg'], meta['dataset_meta']['classes'])


def _add_pictures(
    outcome: Outcome, frames: list[SavedFrame], before: list[Estimate], out: Path
) -> None:
    folder = out / 'frames'

    def overlay(frame: SavedFrame, estimate: Estimate) -> np.ndarray:
        image = read_image(folder / frame.path)
        return draw_mask(image, HandMaps.from_probabilities(*estimate[1:], image.shape).mask)

    final = load_segmentor(out / 'adapted.pth')
    doubts = [frame_doubt(*estimate[1:]) for estimate in _estimates(final, folder, frames)]
    images = (read_image(folder / frame.path) for frame in frames)
    doubtful = [frames[index] for index in doubtful_and_varied(doubts, images, _SUGGESTED)]
    for frame, estimate in zip(doubtful, _estimates(final, folder, doubtful), strict=True):
        outcome.worth_labelling.append((frame.origin, overlay(frame, estimate)))
    held_out = [frame for frame in frames if frame.held_out]
    for index in evenly_spaced(len(held_out), _COMPARED):
        frame = held_out[index]
        (after,) = _estimates(final, folder, [frame])
        outcome.compared.append(
            (frame.origin, overlay(frame, before[index]), overlay(frame, after))
        )


def _enough_frames(source: FrameSource, count: int, out: Path) -> list[SavedFrame]:
    frames = save_frames(source, count, out / 'frames')
    if len(frames) < guard.MIN_FRAMES:  # leave `out` free for another try
        shutil.rmtree(out / 'frames', ignore_errors=True)
        (out / 'run.json').unlink()
        source.raise_errors()
        raise InputError(f'adaptation needs {guard.MIN_FRAMES} frames or more, not {len(frames)}')
    return frames


def adapt(
    source: FrameSource,
    out: Path,
    options: AdaptOptions,
    resume: bool = False,
    say: Callable[[str], None] = print,
) -> Outcome:
    """Writes `adapted.pth` and `report.html`. Where it cannot help, the model stays as it was."""
    if resume and options.teacher is None and (out / 'run.json').is_file():
        options = replace(options, teacher=read_json(out / 'run.json').get('teacher'))
    teacher_name = choose_teacher(options.model, options.teacher)
    student, teacher = load_segmentor(options.model), load_segmentor(teacher_name)
    models = model_settings(options.model) | model_settings(teacher_name, 'teacher')
    with open_run(out, models | input_settings(source) | asdict(options), resume):
        folder, cfg = out / 'frames', adaptation_config(student)
        frames = _enough_frames(source, options.max_frames, out)
        held_out = [frame for frame in frames if frame.held_out]

        say(f'Comparing {options.model} with {teacher_name} on {len(held_out)} held-out frames ...')
        reference = list(_estimates(teacher, folder, held_out, teacher_views(cfg)))
        first = list(_estimates(student, folder, held_out))
        before = guard.compare(first, reference)
        outcome = Outcome(options.model, teacher_name, len(frames), before.agreement)
        outcome.unchanged_because = guard.reason_not_to_train(reference, before.agreement)
        trained = out / 'training' / 'adapted.pth'
        if not outcome.unchanged_because:
            say(f'Labelling and training on the other {len(frames) - len(held_out)} ...')
            _train(cfg, options, teacher_name, out, len(frames) - len(held_out))
            last = list(_estimates(load_segmentor(trained), folder, held_out))
            after, rounds = (
                guard.compare(last, reference),
                read_json(trained.with_name('rounds.json')),
            )
            outcome.agreement_after = after.agreement
            outcome.mean_uncertainty = rounds['mean_uncertainty']
            outcome.unchanged_because = guard.reason_to_discard(before, after)
        kept = options.model if outcome.unchanged_because else str(trained)
        _save_model(kept, out / 'adapted.pth')
        _add_pictures(outcome, frames, first, out)
        write_report(outcome, out / 'report.html')
    return outcome
