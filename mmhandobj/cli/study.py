"""Run a set of configs over seeds, and write the results as data, tables and plots."""

import argparse
from pathlib import Path

from ..study import load_study, run_study, write_report
from .options import add_config_arguments, add_device_argument, positive_int


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_config_arguments(parser)
    add_device_argument(parser)
    default = Path('work_dirs/studies')
    parser.add_argument('--work-dir', type=Path, default=default, help='default: %(default)s')
    parser.add_argument('--out', type=Path, help='for the results (default: the work directory)')
    parser.add_argument('--jobs', type=positive_int, default=1, help='runs at a time (default: 1)')


def run(args: argparse.Namespace) -> None:
    study = load_study(args.config, args.work_dir, args.cfg_options)
    out = args.out or args.work_dir
    runs = run_study(study, out / f'{study.name}.json', args.jobs, args.device)
    write_report(study, runs, out / f'{study.name}.md')
    print(f'Results: {out / study.name}.md')
