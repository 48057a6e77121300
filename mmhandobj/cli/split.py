"""Split a COCO file into a labelled share and an unlabelled rest."""

import argparse
from pathlib import Path

from ..datasets.splitting import split_coco


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('annotations', type=Path)
    parser.add_argument(
        '--percent', type=float, nargs='+', default=[1, 5, 10], help='default: 1 5 10'
    )
    parser.add_argument('--seed', type=int, default=0)
    parser.add_argument('--out', type=Path, help='default: the folder of the annotations')


def run(args: argparse.Namespace) -> None:
    for percent in args.percent:
        parts = split_coco(
            args.annotations, percent, args.seed, args.out or args.annotations.parent
        )
        for path, count in parts.items():
            print(f'{path}: {count} images')
