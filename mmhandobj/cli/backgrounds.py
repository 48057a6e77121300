"""Keep the frames that show no hand and no object in contact, for BackgroundMixUp."""

import argparse

from ..apis.backgrounds import contact_sheet_path, pick_backgrounds
from ..engine.predictor import Predictor
from ..io.output_folder import new_folder
from ..utils.errors import InputError
from .options import add_frame_arguments, add_model_arguments, frame_source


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
    frames, model = frame_source(args), Predictor(args.model, args.device)
    with new_folder(args.out):
        picked = pick_backgrounds(frames, model, args.out, args.score_thr, args.max_distance)
    if not picked.kept and picked.occupied:
        raise InputError(
            f'kept nothing: {args.model} finds a hand or a held object in all {picked.occupied} '
            f'frames, and scores the emptiest {picked.lowest_score:.2f}. Film the scene without '
            f'hands, or raise --score-thr ({args.score_thr}) and check the contact sheet'
            + ''.join(f'; {error}' for error in frames.errors)
        )
    if picked.kept:
        print(
            f'Kept {picked.kept} frames in {args.out}; left out {picked.occupied} with a detection '
            f'and {picked.duplicates} near-duplicates.\n'
            f'Check the likeliest misses by eye: {contact_sheet_path(args.out)}'
        )
    frames.raise_errors()
