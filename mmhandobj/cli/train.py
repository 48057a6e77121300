"""Train or adapt a segmentor or a detector."""

import argparse

from ..apis import run_training
from ..apis.train.runs import add_hook
from ..utils.errors import InputError
from .options import add_runner_arguments, runner_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_runner_arguments(parser)
    parser.add_argument(
        '--resume',
        nargs='?',
        const='auto',
        metavar='CHECKPOINT',
        help='continue from CHECKPOINT, or from the latest one in the work directory',
    )
    parser.add_argument('--amp', action='store_true', help='train in mixed precision')
    parser.add_argument(
        '--auto-scale-lr', action='store_true', help='scale the learning rate with the batch size'
    )


def run(args: argparse.Namespace) -> None:
    cfg = runner_config(args)
    if args.amp:
        wrapper = cfg.optim_wrapper.get('type', 'OptimWrapper')
        if wrapper not in ('OptimWrapper', 'AmpOptimWrapper'):
            raise InputError(f'--amp cannot replace the optimiser wrapper {wrapper}')
        cfg.optim_wrapper.type = 'AmpOptimWrapper'
    if args.auto_scale_lr:
        if 'base_batch_size' not in cfg.get('auto_scale_lr', {}):
            raise InputError('--auto-scale-lr needs auto_scale_lr.base_batch_size in the config')
        cfg.auto_scale_lr.enable = True
    add_hook(cfg, 'ProgressBarHook')
    run_training(cfg, resume=True if args.resume == 'auto' else args.resume or False)
