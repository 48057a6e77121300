"""Flags that several subcommands share."""

import argparse
import os
from pathlib import Path

from mmengine.config import Config, DictAction

from ..apis import load_config
from ..checkpoints import ZOO
from ..io.frames import FrameSource


def key_and_value(text: str) -> str:
    """Checks one item of `--cfg-options`."""
    _, equals, value = text.partition('=')
    if not equals or any(value.count(left) != value.count(right) for left, right in ('[]', '()')):
        raise argparse.ArgumentTypeError(f'{text!r} is not KEY=VALUE; quote a value with spaces')
    return text


def add_config_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('config', help='a config file, or a shipped one such as configs/uma/...')
    parser.add_argument(
        '--cfg-options',
        nargs='+',
        type=key_and_value,
        action=DictAction,
        metavar='KEY=VALUE',
        help='override config entries, such as train_cfg.max_epochs=2 or '
        'custom_hooks.UMAHook.tolerance=0',
    )


def add_device_argument(parser: argparse.ArgumentParser) -> None:
    """`main` applies it, so everything that the command builds lands on that device."""
    parser.add_argument(
        '--device', help='cpu, cuda, cuda:1 or mps (default: a GPU if there is one)'
    )


def add_launcher_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--launcher', choices=['none', 'pytorch', 'slurm', 'mpi'], default='none')
    parser.add_argument('--local_rank', '--local-rank', type=int, default=0)


def add_runner_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument('--work-dir', help='for logs and checkpoints (default: work_dirs/CONFIG)')
    parser.add_argument(
        '--verbose', action='store_true', help='also print the config and the environment'
    )
    add_device_argument(parser)
    add_launcher_arguments(parser)


def runner_config(args: argparse.Namespace) -> Config:
    """The config that the flags of `add_runner_arguments` describe."""
    os.environ.setdefault('LOCAL_RANK', str(args.local_rank))
    cfg = load_config(args.config, args.cfg_options, args.work_dir)
    cfg.launcher, cfg.short_console = args.launcher, not args.verbose
    return cfg


def positive_int(text: str) -> int:
    if not text.strip().isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'{text!r} is not a whole number of 1 or more')
    return int(text)


def score(text: str) -> float:
    if not 0 <= float(text) <= 1:
        raise argparse.ArgumentTypeError(f'{text} is not between 0 and 1')
    return float(text)


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('input', nargs='+', help='images, videos, folders of either, or globs')
    parser.add_argument('--out', type=Path, required=True, help='a new or empty folder')
    parser.add_argument(
        '--rotate',
        type=int,
        choices=(0, 90, 180, 270),
        default=0,
        help='turn each frame clockwise, for a camera that is mounted sideways and stores no tag',
    )
    parser.add_argument(
        '--mirror',
        action='store_true',
        help='then flip it, for a camera that stores a mirror image',
    )


def frame_source(args: argparse.Namespace) -> FrameSource:
    """The frames that the flags of `add_input_arguments` and its companions ask for."""
    stride, fps = vars(args).get('stride', 1), vars(args).get('fps')
    return FrameSource(args.input, stride, args.out, args.rotate, args.mirror, fps)


def add_fps_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--fps', help='the frame rate of numbered images, TIFF stacks and bare Motion JPEG streams'
    )


def add_frame_arguments(parser: argparse.ArgumentParser, stride: int) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        '--stride',
        type=positive_int,
        default=stride,
        help='take every Nth frame (default: %(default)s)',
    )


def add_model_arguments(parser: argparse.ArgumentParser, model: str, score_thr: float) -> None:
    parser.add_argument(
        '--model', default=model, help=f'{", ".join(ZOO)} or a checkpoint (default: %(default)s)'
    )
    parser.add_argument(
        '--score-thr',
        type=score,
        default=score_thr,
        help='drop boxes that score less (default: %(default)s)',
    )
    add_device_argument(parser)
