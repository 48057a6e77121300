"""Convert a local copy of Shan et al.'s detector, or of the UMA authors' RefineNet."""

import argparse
from pathlib import Path

from ..convert import convert


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('checkpoint', type=Path)
    parser.add_argument('--out', type=Path, required=True, help='the new checkpoint')


def run(args: argparse.Namespace) -> None:
    convert(args.checkpoint, args.out)
    print(f'Wrote {args.out}')
