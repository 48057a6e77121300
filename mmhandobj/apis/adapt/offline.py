"""`mmhandobj adapt`: training on a sample of the user's frames, with checks on the result."""

import shutil
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from mmengine.config import Config

from ...checkpoints import read_checkpoint, stored_config, write_checkpoint
from ...engine.mask_teachers import SAM
from ...io.atomic import replacing
from ...io.checksums import file_sha256
from ...io.frames import FrameSource
from ...io.output_folder import open_run
from ...io.text import read_json
from ...utils.errors import InputError
from ..run_settings import input_settings, model_settings
from ..train.runs import add_hook, run_training
from . import guard
from .detectors import DetectorTask
from .frames import SavedFrame, save_frames
from .labels import Labels, coco_labels, split_labels
from .pictures import before_and_after, worth_labelling
from .report import Outcome, write_report
from .segmentors import SegmentorTask
from .task import Task
from .teachers import choose_teacher


@dataclass(frozen=True)
class AdaptOptions:
    """How to adapt.

    Attributes:
        model: A zoo name or a checkpoint, of a segmentor or a detector.
        teacher: The model that labels the frames, `self` or `sam`. See `choose_teacher`.
        max_frames: How many frames of the input to use.
        labels: A COCO file with a few labelled frames, or the config of a dataset.
        seed: For the order and the augmentation of the training images.
    """

    model: str = 'hands-fast'
    teacher: str | None = None
    max_frames: int = 300
    labels: str | dict | None = None
    seed: int = 0


def _task_of(model: str) -> Task:
    is_detector = stored_config(read_checkpoint(model), model).default_scope == 'mmdet'
    return DetectorTask() if is_detector else SegmentorTask()


def _checked_labels(task: Task, given: str | dict) -> Labels:
    dataset = given if isinstance(given, dict) else coco_labels(given, task.coco_dataset)
    labels = split_labels(dataset, task.scope)
    for part in (labels.train, labels.held_out):
        truth = task.read_labels(part)
        if part is labels.train and not any(task.shows_a_hand(each) for _, each in truth):
            raise InputError('--labels has no hand to train on')
    return labels


def _settings(source: FrameSource, options: AdaptOptions, teacher: str) -> dict:
    settings = model_settings(options.model) | input_settings(source)
    if teacher != SAM:
        settings |= model_settings(teacher, 'teacher')
    if isinstance(options.labels, str):
        settings['labels_sha256'] = file_sha256(Path(options.labels).expanduser())
    return settings | asdict(options)


def _enough_frames(source: FrameSource, count: int, out: Path) -> list[SavedFrame]:
    frames = save_frames(source, count, out / 'frames')
    if len(frames) < guard.MIN_FRAMES:  # leave `out` free for another try
        shutil.rmtree(out / 'frames', ignore_errors=True)
        (out / 'run.json').unlink()
        source.raise_errors()
        raise InputError(f'adaptation needs {guard.MIN_FRAMES} frames or more, not {len(frames)}')
    return frames


def _train(cfg: Config, work_dir: Path, seed: int) -> str:
    """Trains, or continues to, and returns the path of the last weights."""
    cfg.work_dir, cfg.randomness.seed = str(work_dir), seed
    add_hook(cfg, 'ProgressBarHook')
    weights = work_dir / 'final.pth'
    if not weights.is_file():
        log_file = work_dir.with_suffix('.log')
        with log_file.open('a') as log, redirect_stdout(log), warnings.catch_warnings():
            warnings.simplefilter('ignore')  # mmseg's and mmengine's, about deprecations
            run_training(cfg, resume=True).save_checkpoint(
                cfg.work_dir, weights.name, save_optimizer=False, save_param_scheduler=False
            )
    return str(weights)


def _save_model(source: str, out: Path) -> None:
    stored = read_checkpoint(source)
    meta = stored['meta']
    with replacing(out) as file:
        write_checkpoint(file, stored['state_dict'], meta['cfg'], meta['dataset_meta']['classes'])


def _judge_teacher(task: Task, labels: Labels, teacher: str, outcome: Outcome) -> None:
    paths, truth = zip(*task.read_labels(labels.held_out), strict=True)
    own, taught = (task.compare(task.predict(m, paths), truth) for m in (outcome.model, teacher))
    outcome.label_fit = own.agreement, taught.agreement
    reason = guard.reason_to_distrust_teacher(own, taught)
    outcome.unchanged_because = reason or outcome.unchanged_because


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
    model, task = options.model, _task_of(options.model)
    teacher = teacher_name = choose_teacher(model, options.teacher, task.zoo_teacher)
    for name in dict.fromkeys([model, teacher]):
        task.check(name, learns=name == model or bool(options.labels))
    labels = _checked_labels(task, options.labels) if options.labels else None
    with open_run(out, _settings(source, options, teacher), resume):
        folder, frames = out / 'frames', _enough_frames(source, options.max_frames, out)
        held_out = [frame for frame in frames if frame.held_out]
        paths = [folder / frame.path for frame in held_out]
        if labels:
            say(f'Fine-tuning {teacher} on {len(labels.train["indices"])} labelled frames ...')
            teacher = _train(
                task.teacher_config(teacher, labels.train), out / 'teacher', options.seed
            )
            teacher_name = f'the fine-tuned {teacher_name}'

        say(f'Comparing {model} with {teacher_name} on {len(held_out)} held-out frames ...')
        reference = list((task.teach_itself if teacher == model else task.predict)(teacher, paths))
        before = task.compare(task.predict(model, paths), reference)
        outcome = Outcome(model, teacher_name, len(frames), task.measure, before.agreement)
        clear_hands = [*map(task.shows_a_hand, reference)]
        outcome.unchanged_because = guard.reason_not_to_train(clear_hands, before.agreement)
        if labels:
            _judge_teacher(task, labels, teacher, outcome)
        if not outcome.unchanged_because:
            say(f'Labelling and training on the other {len(frames) - len(held_out)} ...')
            cfg = task.student_config(model, teacher, folder / 'train', labels and labels.every)
            trained = _train(cfg, out / 'training', options.seed)
            after = task.compare(task.predict(trained, paths), reference)
            outcome.agreement_after = after.agreement
            outcome.unchanged_because = guard.reason_to_discard(before, after)
            if (rounds := out / 'training' / 'rounds.json').is_file():
                outcome.mean_uncertainty = read_json(rounds)['mean_uncertainty']
        result = str(out / 'adapted.pth')
        _save_model(model if outcome.unchanged_because else trained, Path(result))
        outcome.compared = before_and_after(task, model, result, folder, held_out)
        outcome.worth_labelling = worth_labelling(task, result, folder, frames, out / 'to_label')
        write_report(outcome, out / 'report.html')
    return outcome
