"""Write a model as ONNX, or as small safetensors."""

import argparse
from pathlib import Path

from ..apis.export import export
from .options import positive_int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('model', help='a zoo name or a checkpoint')
    parser.add_argument('--out', type=Path, required=True, help='a new .onnx or .safetensors file')
    parser.add_argument(
        '--frame-size',
        type=positive_int,
        nargs=2,
        default=(1280, 720),
        metavar=('WIDTH', 'HEIGHT'),
        help='of the frames that the ONNX model takes (default: 1280 720)',
    )


def run(args: argparse.Namespace) -> None:
    print(f'{args.out}: {export(args.model, args.out, args.frame_size)}')
