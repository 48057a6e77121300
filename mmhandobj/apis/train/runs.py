"""Training and testing from a config, for mmseg and mmdet alike."""

import copy
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from mmengine.config import Config
from mmengine.registry import RUNNERS, init_default_scope
from mmengine.runner import Runner

from ...checkpoints import plain_data_only, read_checkpoint
from ...engine import ProgressBarHook, SafeRunner
from ...io.atomic import remove_partial_files
from ...io.images import natural_key
from ...io.output_folder import locked
from ...utils.config_parts import apply_options
from ...utils.errors import InputError
from ...utils.paths import CONFIG_DIR

_TYPO = re.compile(
    r'[\w.]+ is not in the \S+ registry|\S*__init__\(\) (got an unexpected|missing).*'
)


def load_config(
    path: str | Path, options: dict | None = None, work_dir: str | Path | None = None
) -> Config:
    """Reads a config and applies dotted `options`, in which a list's item is its index or its type.

    A path such as `configs/uma/...` that is not in the current folder names a shipped config.
    """
    shipped = CONFIG_DIR / Path(path).as_posix().removeprefix('configs/')
    found = next((file for file in (Path(path).expanduser(), shipped) if file.is_file()), None)
    if found is None:
        raise InputError(f'{path}: no such config, here or among those in {CONFIG_DIR}')
    try:
        cfg = Config.fromfile(found)
    except (SyntaxError, NameError, AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(f'{path}: not a valid config ({error})') from None
    apply_options(cfg, options or {})
    folder = work_dir or cfg.get('work_dir') or Path('work_dirs', found.stem)
    cfg.work_dir = str(Path(folder).expanduser())
    return cfg


@contextmanager
def naming_typos(cfg: Config) -> Iterator[None]:
    """Turns the error from a misspelt `type` or argument in the config into an `InputError`."""
    try:
        yield
    except (KeyError, TypeError) as error:
        if typo := _TYPO.search(str(error)):
            raise InputError(f'{cfg.filename or "the config"}: {typo[0]}') from error
        raise


def build_runner(cfg: Config) -> Runner:
    """A `SafeRunner`. If the config names a subclass of `Runner`, the result is both."""
    if scope := cfg.get('default_scope'):
        init_default_scope(scope)
    named = cfg.get('runner_type', 'SafeRunner')
    runner_class: Any = RUNNERS.get(named) if isinstance(named, str) else named
    if runner_class is None:
        raise InputError(f'runner_type: {named} is not in the registry of runners')
    if issubclass(runner_class, Runner) and not issubclass(runner_class, SafeRunner):
        runner_class = type(runner_class.__name__, (SafeRunner, runner_class), {})
    return runner_class.from_cfg(cfg)


def _require_checkpoint(path: str | None) -> None:
    """Checks a local checkpoint before the slow building of the datasets and the model."""
    if path is not None and '://' not in path:
        read_checkpoint(path)


def latest_checkpoint(work_dir: str | Path) -> Path | None:
    """The checkpoint to resume from, or None.

    File names come first, because a full disk can leave mmengine's `last_checkpoint` file empty.
    """
    files = [*Path(work_dir).glob('epoch_*.pth'), *Path(work_dir).glob('iter_*.pth')]
    marker = Path(work_dir, 'last_checkpoint')
    if not files and marker.is_file() and Path(marker.read_text()).is_file():
        return Path(marker.read_text())  # under another name, or in another folder
    return max(files, key=lambda file: natural_key(file.name), default=None)


def add_hook(cfg: Config, name: str, **options: object) -> None:
    """Adds a custom hook, in place of any of its type that a run's saved config brings along."""
    others = [hook for hook in cfg.get('custom_hooks') or [] if hook.get('type') != name]
    cfg.custom_hooks = [*others, dict(type=name, **options)]


def _choose_start(cfg: Config, resume: bool | str) -> None:
    """Sets `resume` and `load_from`, and refuses to train over an earlier run."""
    latest = latest_checkpoint(cfg.work_dir)
    if cfg.get('resume') and not resume:
        resume = cfg.get('load_from') or True
    if isinstance(resume, str) or (resume and latest):
        cfg.resume, cfg.load_from = True, resume if isinstance(resume, str) else str(latest)
    elif latest:
        raise InputError(
            f'{cfg.work_dir}: holds an earlier run; add --resume, or choose another --work-dir'
        )
    else:
        cfg.resume = False  # or `load_from` would be resumed from, epoch count and all


def run_training(cfg: Config, resume: bool | str = False) -> Runner:
    """Trains. `resume` is a checkpoint, or True for the work directory's latest, if it has one.

    The work directory is locked meanwhile, so that a second run cannot write there.
    """
    cfg, work_dir = copy.deepcopy(cfg), Path(cfg.work_dir)
    _choose_start(cfg, resume)
    _require_checkpoint(cfg.get('load_from'))
    add_hook(cfg, 'SanityHook')
    if cfg.resume:
        add_hook(cfg, 'CheckpointFitHook')
    is_distributed = cfg.get('launcher', 'none') != 'none'
    with naming_typos(cfg), plain_data_only(), ExitStack() as stack:
        if not is_distributed:
            stack.enter_context(locked(work_dir))
        runner = build_runner(cfg)
        if runner.rank == 0:
            if is_distributed:  # ranks are known only once the runner has joined the others
                stack.enter_context(locked(work_dir))
            if resume or cfg.resume:
                remove_partial_files(work_dir)
        for hook in runner.hooks:
            if isinstance(hook, ProgressBarHook):
                stack.callback(hook.close)
        runner.train()
    return runner


def build_test_runner(cfg: Config, checkpoint: str | Path) -> Runner:
    """A runner whose `test()` scores this checkpoint, and refuses one that does not fit."""
    cfg = copy.deepcopy(cfg)
    cfg.resume, cfg.load_from = False, str(checkpoint)
    _require_checkpoint(cfg.load_from)
    add_hook(cfg, 'CheckpointFitHook')
    return build_runner(cfg)


def run_test(cfg: Config, checkpoint: str | Path) -> dict[str, float]:
    """Scores a checkpoint on the config's test set."""
    with naming_typos(cfg), plain_data_only():
        return build_test_runner(cfg, checkpoint).test()
