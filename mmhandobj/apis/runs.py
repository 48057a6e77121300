"""Training and testing from a config, for mmseg and mmdet alike."""

import copy
from pathlib import Path

from mmengine.config import Config
from mmengine.registry import RUNNERS, init_default_scope
from mmengine.runner import Runner

from ..checkpoints import read_checkpoint
from ..errors import InputError
from ..paths import CONFIG_DIR


def load_config(
    path: str | Path, options: dict | None = None, work_dir: str | Path | None = None
) -> Config:
    """Reads a config and applies dotted `options`.

    A path such as `configs/uma/...` that is not in the current folder names a shipped config.
    """
    shipped = CONFIG_DIR / Path(path).as_posix().removeprefix('configs/')
    found = next((file for file in (Path(path), shipped) if file.is_file()), None)
    if found is None:
        raise InputError(f'{path}: no such config, here or among those in {CONFIG_DIR}')
    cfg = Config.fromfile(found)
    cfg.merge_from_dict(options or {})
    cfg.work_dir = str(work_dir or cfg.get('work_dir') or Path('work_dirs', found.stem))
    return cfg


def build_runner(cfg: Config) -> Runner:
    if scope := cfg.get('default_scope'):
        init_default_scope(scope)
    return RUNNERS.build(cfg) if 'runner_type' in cfg else Runner.from_cfg(cfg)


def _require_checkpoint(path: str | None) -> None:
    """Fails before the datasets and the model are built. mmengine downloads URLs itself."""
    if path is not None and '://' not in path:
        read_checkpoint(path)


def run_training(cfg: Config, resume: bool | str = False) -> Runner:
    """Trains. `resume` is a checkpoint, or True for the work directory's latest, if it has one."""
    cfg = copy.deepcopy(cfg)
    if isinstance(resume, str):
        cfg.resume, cfg.load_from = True, resume
    elif resume:
        # Left set, `load_from` would be resumed from, epoch count and all. Cleared before there is
        # anything to resume, fine-tuning would start from random weights.
        cfg.resume = Path(cfg.work_dir, 'last_checkpoint').is_file()
        if cfg.resume:
            cfg.load_from = None
    _require_checkpoint(cfg.get('load_from'))
    runner = build_runner(cfg)
    runner.train()
    return runner


def build_test_runner(cfg: Config, checkpoint: str | Path) -> Runner:
    cfg = copy.deepcopy(cfg)
    cfg.resume, cfg.load_from = False, str(checkpoint)
    _require_checkpoint(cfg.load_from)
    cfg.custom_hooks = [*(cfg.get('custom_hooks') or []), dict(type='CheckpointFitHook')]
    return build_runner(cfg)


def run_test(cfg: Config, checkpoint: str | Path) -> dict[str, float]:
    """Scores a checkpoint on the config's test set."""
    return build_test_runner(cfg, checkpoint).test()
