"""Keep the frames that show no hand and no object in contact, for BackgroundMixUp."""

import argparse

from ..apis.backgrounds import contact_sheet_path, pick_backgrounds
from ..apis.predict.predictor import Predictor
from ..io.frames import FrameSource
from .options import add_frame_arguments, add_model_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_frame_arguments(parser, stride=1)
    add_model_arguments(parser, 'hand-object', score_thr=0.1)
    parser.add_argument(
        '--max-distance',
        type=int,
        default=6,
        help='frames whose 64-bit hashes differ in no more bits are duplicates; '
        '-1 keeps all (default: %(default)s)',
    )


def run(args: argparse.Namespace) -> None:
    frames, model = FrameSource(args.input, args.stride), Predictor(args.model, args.device)
    counts = pick_backgrounds(frames, model, args.out, args.score_thr, args.max_distance)
    print(
        f'Kept {counts["kept"]} frames in {args.out}; left out {counts["occupied"]} with a '
        f'detection and {counts["duplicate"]} near-duplicates.'
    )
    if counts['kept']:
        print(f'Check the likeliest misses by eye: {contact_sheet_path(args.out)}')
    frames.raise_errors()
