"""Both methods end to end, on data that needs no download."""

import itertools
import shutil
import sys
import warnings
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch
from mmengine.config import Config
from mmengine.runner import Runner

from ..apis import load_config, run_training
from ..apis.train.runs import build_test_runner
from ..datasets.transforms import BackgroundMixUp
from ..io.images import list_images, read_image, write_image
from ..io.output_folder import require_empty
from ..utils.paths import CONFIG_DIR
from ..visualization.layout import grid, put_label
from ..visualization.samples import draw_prediction
from .synthetic import write_demo_data

_SHOWN = 6


def demo_config(name: str, folder: Path) -> Config:
    """`configs/demo/<name>.py`, reading `folder/data` and working in `folder/<name>`."""
    cfg = load_config(CONFIG_DIR / 'demo' / f'{name}.py', work_dir=folder / name)

    def relocate(node: dict | list) -> None:
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            if isinstance(value, dict | list):
                relocate(value)
            elif isinstance(value, str) and value.startswith('work_dirs/demo/'):
                node[key] = str(folder / value.removeprefix('work_dirs/demo/'))

    relocate(cfg._cfg_dict)
    return cfg


def _enlarged(image: np.ndarray) -> np.ndarray:
    return cv2.resize(image, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)


@torch.no_grad()
def _prediction_pictures(runner: Runner, caption: str) -> list[np.ndarray]:
    samples = runner.model.test_step(next(iter(runner.test_dataloader)))[:_SHOWN]
    classes = runner.test_dataloader.dataset.metainfo['classes']
    pictures = (draw_prediction(read_image(s.img_path), s, classes) for s in samples)
    return [put_label(_enlarged(picture), caption) for picture in pictures]


def _run_uma(folder: Path, say: Callable[[str], None]) -> None:
    say('Training a Bayesian segmentor on the source domain ...')
    source, uma = demo_config('source', folder), demo_config('uma', folder)
    run_training(source)
    say(f'  IoU on the source: {build_test_runner(source, uma.load_from).test()["hand/IoU"]:.3f}')
    say('Adapting it to the target domain, without labels ...')
    rounds = run_training(uma).epoch
    columns = []
    for caption, checkpoint in dict(before=uma.load_from, after=folder / 'uma/adapted.pth').items():
        runner = build_test_runner(uma, checkpoint)
        say(f'  IoU on the target {caption} {rounds} UMA rounds: {runner.test()["hand/IoU"]:.3f}')
        columns.append(_prediction_pictures(runner, caption))
    write_image(folder / 'uma.png', grid([*itertools.chain(*zip(*columns, strict=True))], 2))


def _run_background_mixup(folder: Path, say: Callable[[str], None]) -> None:
    say('Training a hand detector on the source domain, with BackgroundMixUp ...')
    runner = run_training(demo_config('detector', folder))
    say(f'  AP50 on the source: {runner.test()["coco/bbox_mAP_50"]:.3f}')
    mix = BackgroundMixUp(folder / 'data/backgrounds', prob=1)
    images = [read_image(path) for path in list_images(folder / 'data/source/test')[:_SHOWN]]
    panels = [put_label(_enlarged(image), 'image') for image in images]
    panels += [put_label(_enlarged(mix(dict(img=image))['img']), 'mixed') for image in images]
    write_image(
        folder / 'background_mixup.png',
        grid(panels + _prediction_pictures(runner, 'found'), _SHOWN),
    )


def run_demo(out: Path) -> None:
    if (out / 'demo.log').is_file():  # an earlier demo's, so nothing of the user's
        for name in ('source', 'uma', 'detector'):
            shutil.rmtree(out / name, ignore_errors=True)
    else:
        require_empty(out)
    out.mkdir(parents=True, exist_ok=True)
    (out / 'demo.log').touch()
    print('The data is synthetic: these scores show that the code runs, not how good it is.')
    write_demo_data(out / 'data')
    console = sys.stdout
    with (out / 'demo.log').open('w') as log, redirect_stdout(log), warnings.catch_warnings():
        warnings.simplefilter('ignore')  # mmdet's and mmengine's, about deprecations
        for stage in (_run_uma, _run_background_mixup):
            stage(out, partial(print, file=console, flush=True))
    print(f'Pictures: {out / "uma.png"} and {out / "background_mixup.png"}')
