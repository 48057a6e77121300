"""Adapt a model to your own frames or video, with few labels or none."""

import argparse

from ..apis.adapt import AdaptOptions, adapt
from .options import add_device_argument, add_input_arguments, frame_source, positive_int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        '--model', default=AdaptOptions.model, help='a zoo name or a checkpoint (%(default)s)'
    )
    parser.add_argument(
        '--teacher',
        help='the model that labels the frames, "self", or "sam" for a segmentor (default: '
        'hands-accurate or hand-object for a zoo model, and self for a checkpoint of your own)',
    )
    parser.add_argument('--labels', help='a COCO file of a few labelled frames, beside images/')
    parser.add_argument(
        '--max-frames',
        type=positive_int,
        default=AdaptOptions.max_frames,
        help='spread evenly over the input (default: %(default)s)',
    )
    parser.add_argument('--resume', action='store_true', help='continue the run in --out')
    add_device_argument(parser)


def run(args: argparse.Namespace) -> None:
    frames = frame_source(args)
    options = AdaptOptions(args.model, args.teacher, args.max_frames, args.labels)
    print(adapt(frames, args.out, options, args.resume).summary())
    print(f'Model: {args.out / "adapted.pth"}\nReport: {args.out / "report.html"}')
    frames.raise_errors()
