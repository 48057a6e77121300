"""Score a checkpoint on the test set of a config."""

import argparse
from pathlib import Path

from mmengine.config import Config

from ..apis import run_test
from ..apis.train.runs import add_hook
from ..io.output_folder import require_empty
from ..utils.errors import InputError
from .options import add_runner_arguments, runner_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_runner_arguments(parser)
    parser.add_argument('checkpoint')
    parser.add_argument(
        '--out',
        type=Path,
        help='save predictions: a folder of masks for mmseg, a .pkl file for mmdet',
    )
    parser.add_argument('--show', action='store_true', help='show each prediction in a window')
    parser.add_argument('--show-dir', type=Path, help='save a picture of each prediction here')
    parser.add_argument('--wait-time', type=float, default=2, help='seconds for each --show')
    parser.add_argument('--tta', action='store_true', help="use the config's tta_model")


def _enable_pictures(cfg: Config, args: argparse.Namespace) -> None:
    hook = cfg.get('default_hooks', {}).get('visualization')
    if hook is None:
        raise InputError('--show and --show-dir need default_hooks.visualization in the config')
    hook.update(draw=True, show=args.show, wait_time=args.wait_time)
    if hook.type == 'SegVisualizationHook':
        hook.interval = 1
        cfg.visualizer.save_dir = args.show_dir and str(args.show_dir)
    elif args.show_dir:
        # A relative path would land inside the run's log folder.
        hook.test_out_dir = str(args.show_dir.absolute())


def _enable_tta(cfg: Config) -> None:
    if 'tta_model' not in cfg or 'tta_pipeline' not in cfg:
        raise InputError('--tta needs tta_model and tta_pipeline in the config')
    dataset = cfg.test_dataloader.dataset
    while 'dataset' in dataset:
        dataset = dataset.dataset
    dataset.pipeline = cfg.tta_pipeline
    cfg.model = dict(cfg.tta_model, module=cfg.model)


def _save_predictions(cfg: Config, out: str) -> None:
    if cfg.get('default_scope') == 'mmseg':
        add_hook(cfg, 'MaskFileHook', out_dir=out)
        return
    if not out.endswith(('.pkl', '.pickle')):
        raise InputError(f'{out}: --out must be a .pkl file for a detector')
    metrics, writer = cfg.test_evaluator, dict(type='DetectionFile', out_file_path=out)
    cfg.test_evaluator = [*(metrics if isinstance(metrics, list | tuple) else [metrics]), writer]


def run(args: argparse.Namespace) -> None:
    cfg = runner_config(args)
    for out in filter(None, (args.out, args.show_dir)):
        require_empty(out)
    if args.show or args.show_dir:
        _enable_pictures(cfg, args)
    if args.tta:
        _enable_tta(cfg)
    if args.out:
        _save_predictions(cfg, str(args.out))
    run_test(cfg, args.checkpoint)
