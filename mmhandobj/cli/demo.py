"""Run both methods end to end on synthetic data."""

import argparse
from pathlib import Path

from ..demo import run_demo
from .options import add_device_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        '--out',
        type=Path,
        default=Path('work_dirs/demo'),
        help='an earlier demo there is replaced (default: %(default)s)',
    )
    add_device_argument(parser)


def run(args: argparse.Namespace) -> None:
    run_demo(args.out)
