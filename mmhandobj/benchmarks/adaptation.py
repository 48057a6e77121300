import copy
import io
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import cv2
import torch
from mmengine.runner import Runner

from ..apis import load_config
from ..apis.train.runs import build_runner
from ..io.images import list_images, read_image, write_image
from ..models.losses.mask_losses import weighted_bce
from ..models.segmentors import BayesianSegmentor
from .inputs import photo
from .segmentation import authors_estimate
from .timing import Comparison, median_seconds

_FRAMES, _SIZE, _BATCH = 48, (336, 252), 8


def _authors_round(
    model: BayesianSegmentor, optimizer: torch.optim.Optimizer, folder: Path
) -> None:
    """Batch-1 passes, labels and weights through PNG files, and an epoch in fp32."""
    device, paths = model.data_preprocessor.device, list_images(folder / 'frames')

    def load(path: str | Path) -> torch.Tensor:
        image = cv2.resize(read_image(path), _SIZE, interpolation=cv2.INTER_CUBIC)
        return torch.from_numpy(image).to(device).permute(2, 0, 1) / 255

    for index, path in enumerate(paths):
        deviation, mean = authors_estimate(model, load(path)[None])
        for kind, values in dict(label=mean, weight=1 - deviation / deviation.max()).items():
            write_image(folder / f'{kind}{index}.png', (255 * values[0]).byte().cpu().numpy())
    for start in range(0, len(paths), _BATCH):
        batch = range(start, start + _BATCH)
        labels, weights = (
            torch.stack([load(folder / f'{kind}{index}.png')[0] for index in batch])
            for kind in ('label', 'weight')
        )
        logits = model.hand_logits(
            model(torch.stack([load(paths[i]) for i in batch])), labels.shape[1:]
        )
        optimizer.zero_grad()
        weighted_bce(logits, labels.round(), weights).backward()
        optimizer.step()


def _runner(folder: Path) -> Runner:
    """A runner that has done one UMA round on untrained weights, and can run more."""
    options = {
        'train_dataloader': dict(num_workers=0, persistent_workers=False),
        'train_dataloader.dataset.images': str(folder / 'frames'),
        'train_cfg.max_epochs': 1,
        'default_hooks.checkpoint': None,
        'load_from': str(folder / 'start.pth'),
    }
    cfg = load_config('configs/ablation/bayesian-uma_r18_utg-to-yhg.py', options, folder / 'run')
    runner = build_runner(cfg)
    torch.save(runner.model.state_dict(), cfg.load_from)
    runner.train()
    return runner


def uma_round() -> Iterator[Comparison]:
    with tempfile.TemporaryDirectory() as name, redirect_stdout(io.StringIO()):
        folder = Path(name)
        for index in range(_FRAMES):
            write_image(folder / 'frames' / f'{index}.jpg', photo(480, 360))
        with warnings.catch_warnings():
            warnings.simplefilter('ignore')
            runner = _runner(folder)
        model = copy.deepcopy(runner.model)
        optimizer = torch.optim.RMSprop(model.parameters(), 1e-5)
        theirs = partial(_authors_round, model, optimizer, folder)
        peer, ours = median_seconds(theirs, runner.train_loop.run_epoch, rounds=2, warm_up=0)
    yield Comparison(f'A UMA round of the light ResNet-18 on {_FRAMES} frames', peer, ours)
