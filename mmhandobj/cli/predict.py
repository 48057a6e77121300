"""Write masks or boxes for images and videos."""

import argparse

from mmengine.dist import init_dist

from ..apis.predict.run import predict
from ..apis.predict.writers import PredictOptions
from ..engine.predictor import Predictor
from .options import (
    add_fps_argument,
    add_frame_arguments,
    add_launcher_arguments,
    add_model_arguments,
    frame_source,
)

# One rank may have days more video than another, and torch's default is 30 minutes or less.
_WAIT_SECONDS = 20 * 24 * 3600


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_frame_arguments(parser, stride=1)
    add_fps_argument(parser)
    add_model_arguments(parser, 'hands-fast', score_thr=0.3)
    parser.add_argument('--no-vis', action='store_true', help='write no overlays')
    parser.add_argument(
        '--coco', action='store_true', help='also save the frames, and COCO annotations for them'
    )
    parser.add_argument(
        '--sam', action='store_true', help="redraw a detector's masks with SAM 2.1, which is slow"
    )
    parser.add_argument('--resume', action='store_true', help='continue the run in --out')
    add_launcher_arguments(parser)


def run(args: argparse.Namespace) -> None:
    if args.launcher != 'none':
        # The ranks only wait for each other, which gloo does without keeping a GPU busy.
        init_dist(args.launcher, backend='gloo', timeout=_WAIT_SECONDS)
    frames = frame_source(args)
    model = Predictor(args.model, args.device)
    options = PredictOptions(args.score_thr, not args.no_vis, args.coco, args.sam)
    count = predict(frames, model, args.out, options, args.resume)
    print(f'{count} frames: {args.out / "predictions.jsonl"}')
    frames.raise_errors()
