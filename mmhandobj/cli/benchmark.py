"""Time this project beside its peers on this machine."""

import argparse

from ..benchmarks import BENCHMARKS
from .options import add_device_argument


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--only', nargs='+', choices=BENCHMARKS, default=list(BENCHMARKS))
    add_device_argument(parser)


def run(args: argparse.Namespace) -> None:
    print('| Work | Peer, ms | Ours, ms | Ratio |\n| --- | ---: | ---: | ---: |')
    for name in args.only:
        for work, peer, ours in BENCHMARKS[name]():
            print(f'| {work} | {1000 * peer:.1f} | {1000 * ours:.1f} | {peer / ours:.1f}x |')
