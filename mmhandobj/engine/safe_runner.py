"""mmengine's Runner with this package's policies, which `import mmhandobj` alone does not apply."""

import itertools
from collections import deque
from pathlib import Path
from typing import Any

from mmengine.dist import master_only
from mmengine.logging import MMLogger
from mmengine.registry import RUNNERS
from mmengine.runner import IterBasedTrainLoop, Runner
from torch import nn
from torch.utils.data import DataLoader

from ..checkpoints import plain_data_only
from ..models.box_precision import extract_rois_in_fp32
from ..structures.format_version import FORMAT_VERSION
from .console import shorten_console
from .safe_saving import ATOMIC_BACKEND, record_config

_SAFE_TYPES = dict(
    CheckpointHook='SafeCheckpointHook',
    LoggerHook='SafeLoggerHook',
    LoadImageFromFile='LoadUprightImage',
)


def with_safe_types(cfg: Any) -> Any:
    """A copy of a part of a config that names our classes in place of those that they extend."""
    if type(cfg) in (list, tuple):
        return type(cfg)(map(with_safe_types, cfg))
    if not isinstance(cfg, dict):
        return cfg
    copy = type(cfg)({key: with_safe_types(value) for key, value in cfg.items()})
    # A `type` is a class, or a name that may start with a scope.
    name = getattr(cfg.get('type'), '__name__', str(cfg.get('type'))).rpartition('.')[2]
    if name in _SAFE_TYPES:
        copy['type'] = _SAFE_TYPES[name]
    return copy


def _skip_past_batches(loop: IterBasedTrainLoop) -> None:
    """Advances the sampler alone. mmengine would load and augment each past batch to drop it."""
    batches = loop.dataloader_iterator
    loader = getattr(batches, '_iterator', None)
    if loader is not None:
        # Workers have begun the first few batches; mmengine's own skipping takes those.
        skipped = max(0, loop.iter - getattr(loader, '_tasks_outstanding', 0))
        deque(itertools.islice(loader._sampler_iter, skipped), maxlen=0)
        loop.dataloader_iterator = itertools.chain(itertools.repeat(None, skipped), batches)


@RUNNERS.register_module()
class SafeRunner(Runner):
    """The Runner of this package's commands. It takes mmengine's arguments and configs.

    - A checkpoint is saved atomically, and before an older one is deleted.
    - No code from a local checkpoint is run.
    - A config file in the work directory is not overwritten.
    - Images are loaded upright, and an unreadable one is named.
    - Resuming an iteration-based loop does not load the past batches.
    - RoIs stay in fp32 under autocast.

    With `short_console = True` in the config, the long dumps go to the log file only.
    """

    @master_only
    def dump_config(self) -> None:
        source = Path(self.cfg.filename or f'{self.timestamp}.py')
        record_config(self.cfg, source, Path(self.work_dir))

    def build_logger(self, *args: Any, **kwargs: Any) -> MMLogger:
        logger = super().build_logger(*args, **kwargs)
        if self.cfg.get('short_console'):
            shorten_console(logger)
        return logger

    def register_hook(self, hook: Any, priority: Any = None) -> None:
        super().register_hook(with_safe_types(hook), priority)

    @staticmethod
    def build_dataloader(dataloader: Any, *args: Any, **kwargs: Any) -> DataLoader:
        return Runner.build_dataloader(with_safe_types(dataloader), *args, **kwargs)

    @plain_data_only()
    def build_model(self, model: Any) -> nn.Module:
        model = super().build_model(model)
        extract_rois_in_fp32(model)
        return model

    @plain_data_only()
    def _init_model_weights(self) -> None:
        super()._init_model_weights()

    @plain_data_only()
    def load_checkpoint(self, *args: Any, **kwargs: Any) -> dict:
        checkpoint = super().load_checkpoint(*args, **kwargs)
        # `resume` would execute this text, only to look for mmcv 1's `gpu_ids` in it.
        checkpoint.get('meta', {}).pop('config', None)
        return checkpoint

    def resume(self, *args: Any, **kwargs: Any) -> None:
        super().resume(*args, **kwargs)
        if isinstance(self.train_loop, IterBasedTrainLoop):
            _skip_past_batches(self.train_loop)

    def save_checkpoint(
        self, out_dir: str, filename: str, file_client_args: dict | None = None, **options: Any
    ) -> None:
        options['meta'] = dict(options.get('meta') or {}, format_version=FORMAT_VERSION)
        if '://' not in str(out_dir):
            file_client_args, options['backend_args'] = None, dict(backend=ATOMIC_BACKEND)
        super().save_checkpoint(str(out_dir), filename, file_client_args, **options)
