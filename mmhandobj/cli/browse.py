"""Draw what the training pipeline of a config yields."""

import argparse
import time
from pathlib import Path

from ..apis import load_config
from ..apis.train.browse import browse
from ..io.output_folder import require_empty
from .options import add_config_arguments, positive_int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    parser.add_argument('--out', type=Path, help='default: work_dirs/CONFIG/browse/TIME')
    parser.add_argument('--count', type=positive_int, default=16, help='default: %(default)s')


def run(args: argparse.Namespace) -> None:
    cfg = load_config(args.config, args.cfg_options)
    out = args.out or Path(cfg.work_dir, 'browse', time.strftime('%Y%m%d_%H%M%S'))
    require_empty(out)
    print(f'{len(browse(cfg, out, args.count))} pictures: {out}')
