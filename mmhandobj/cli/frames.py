"""Save the frames of videos as images, to train or adapt on."""

import argparse

from ..io.images import write_image
from ..io.output_folder import new_folder
from ..utils.progress import with_progress
from .options import add_frame_arguments, frame_source


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_frame_arguments(parser, stride=15)


def run(args: argparse.Namespace) -> None:
    frames, count = frame_source(args), 0
    with new_folder(args.out):
        for frame in with_progress(frames, frames.estimated_length()):
            write_image(args.out / f'{frame.stem}.jpg', frame.image)
            count += 1
    print(f'{count} frames: {args.out}')
    frames.raise_errors()
