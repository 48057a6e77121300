"""Convert a local copy of Shan et al.'s hand-object detector (faster_rcnn_1_8_*.pth)."""

import argparse
from pathlib import Path

from ..convert import convert_shan


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('checkpoint', type=Path)
    parser.add_argument('--out', type=Path, required=True, help='the new checkpoint')


def run(args: argparse.Namespace) -> None:
    convert_shan(args.checkpoint, args.out)
    print(f'Wrote {args.out}')
