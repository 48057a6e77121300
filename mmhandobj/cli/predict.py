"""Write masks or boxes for images and videos."""

import argparse

from ..apis import Predictor
from ..apis.predict import predict
from ..datasets.frames import FrameSource
from .options import add_frame_arguments, add_model_arguments


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_frame_arguments(parser, stride=1)
    add_model_arguments(parser, score_thr=0.3)
    parser.add_argument('--no-vis', action='store_true', help='write no overlays')


def run(args: argparse.Namespace) -> None:
    frames, model = FrameSource(args.input, args.stride), Predictor(args.model, args.device)
    count = predict(frames, model, args.out, args.score_thr, draw=not args.no_vis)
    print(f'{count} frames: {args.out / "predictions.jsonl"}')
    frames.raise_errors()
