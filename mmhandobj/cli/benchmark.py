"""Time this project beside its peers on this machine."""

import argparse
import itertools
from pathlib import Path

from ..benchmarks import BENCHMARKS, adapt_command, mediapipe
from ..utils.errors import InputError
from .options import add_device_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--only', nargs='*', choices=BENCHMARKS, default=list(BENCHMARKS))
    parser.add_argument('--video', type=Path, help='real video with hands, for the next two')
    parser.add_argument(
        '--mediapipe', type=Path, metavar='PYTHON', help='a Python that has mediapipe 0.10.21'
    )
    parser.add_argument(
        '--earlier', type=Path, metavar='COMMAND', help='another mmhandobj, to time adapt against'
    )
    add_device_argument(parser)


def run(args: argparse.Namespace) -> None:
    benchmarks = [BENCHMARKS[name]() for name in args.only]
    for benchmark, peer in ((mediapipe, args.mediapipe), (adapt_command, args.earlier)):
        if peer:
            if not (args.video and args.video.is_file() and peer.is_file()):
                raise InputError(f'{peer} must be a program, and --video a file to run it on')
            benchmarks.append(benchmark(args.video, peer))
    print('| Work | Peer, ms | Ours, ms | Ratio |\n| --- | ---: | ---: | ---: |')
    for work, theirs, ours in itertools.chain(*benchmarks):
        print(f'| {work} | {1000 * theirs:.1f} | {1000 * ours:.1f} | {theirs / ours:.1f}x |')
