"""Download the UTG and YHG hand masks from the UMA authors' repository (370 MB)."""

import argparse
from pathlib import Path

from ..datasets.download import DATASETS, REPOSITORY, fetch_uma_datasets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument('--out', type=Path, default=Path('data'), help='default: %(default)s')
    parser.add_argument('--repo', default=REPOSITORY, help='default: %(default)s')


def run(args: argparse.Namespace) -> None:
    fetched = fetch_uma_datasets(args.out, args.repo)
    for folder in (args.out / name for name in DATASETS):
        print(f'{folder}: {"fetched" if folder in fetched else "already there, left as it is"}')
    print('Labelled by Cai, Lu and Sato (CVPR 2020), who state no licence for this data.')
