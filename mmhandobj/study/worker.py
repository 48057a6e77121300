"""One job of a study: `python -m mmhandobj.study.worker CONFIG train|test [DEVICE]`."""

import shutil
import subprocess
import sys
import time
from pathlib import Path

import torch
from mmengine.config import Config
from mmengine.device import get_device

from ..apis import run_test, run_training
from ..apis.adapt import AdaptOptions, adapt
from ..apis.adapt.labels import build_dataset
from ..io.frames import FrameSource
from ..io.text import read_json, write_json
from ..utils.allocator import reuse_freed_memory
from ..utils.device import default_device
from ..utils.paths import CONFIG_DIR
from ..utils.version import package_version


def code_version() -> str:
    """The commit, when the package runs from a git checkout; otherwise its release."""
    root = CONFIG_DIR.parent
    if not (root / '.git').exists():
        return package_version() or 'unknown'
    return subprocess.check_output(['git', 'describe', '--always'], cwd=root, text=True).strip()


def _adapted(cfg: Config) -> Path:
    """Runs `mmhandobj adapt` on the images of the dataset `cfg.adapt.frames`."""
    options, out = cfg.adapt.to_dict(), Path(cfg.work_dir, 'adapt')
    frames = build_dataset(options.pop('frames'), [], cfg.default_scope)
    source = FrameSource([frames.get_data_info(index)['img_path'] for index in range(len(frames))])
    options = AdaptOptions(cfg.load_from, seed=cfg.randomness.seed, **options)
    print(adapt(source, out, options, resume=True).summary())
    return out / 'adapted.pth'


def work(cfg: Config, trains: bool) -> None:
    started, folder = time.monotonic(), Path(cfg.work_dir)
    if trains:
        run_training(cfg, resume=True).save_checkpoint(
            cfg.work_dir, 'final.pth', save_optimizer=False, save_param_scheduler=False
        )
    elif 'adapt' in cfg:
        shutil.copy(_adapted(cfg), folder / 'final.pth')
    scores = run_test(cfg, folder / 'final.pth' if trains or 'adapt' in cfg else cfg.load_from)
    result = dict(
        scores={name: round(float(value), 5) for name, value in scores.items()},
        seconds=round(time.monotonic() - started),
        device=torch.cuda.get_device_name() if get_device() == 'cuda' else get_device().upper(),
        code=code_version(),
    )
    if (folder / 'rounds.json').is_file():
        result['rounds'] = read_json(folder / 'rounds.json')
    write_json(folder / 'result.json', result)


if __name__ == '__main__':
    reuse_freed_memory()
    config, task, *device = sys.argv[1:]
    with default_device(device[0] if device else None):
        work(Config.fromfile(config), trains=task == 'train')
