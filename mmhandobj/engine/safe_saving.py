"""Saving a run's files so that a kill, a full disk or a second run destroys nothing."""

import os
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from mmengine.config import Config
from mmengine.dist import master_only
from mmengine.fileio import LocalBackend, register_backend
from mmengine.hooks import CheckpointHook, LoggerHook
from mmengine.registry import HOOKS
from mmengine.runner import Runner

from ..io.atomic import replacing

ATOMIC_BACKEND = 'mmhandobj_atomic'
_CONFIG_HEADING = b"# The full config of this folder's run.\n"


@register_backend(ATOMIC_BACKEND)
class AtomicBackend(LocalBackend):
    """Writes a local file under a temporary name, and renames it once it is on the disk."""

    def put(self, obj: bytes, filepath: str | Path) -> None:
        with replacing(Path(filepath)) as file:
            file.write(obj)
            file.flush()
            os.fsync(file.fileno())  # or a power cut could take this checkpoint and the last


@HOOKS.register_module()
class SafeCheckpointHook(CheckpointHook):
    """mmengine's `CheckpointHook`, with its arguments, but it deletes only after it has saved.

    mmengine deletes first, so with `max_keep_ckpts=1` a failed save leaves no checkpoint at all.
    """

    file_backend: Any

    def _save_checkpoint_with_step(self, runner: Runner, step: int, meta: dict) -> None:
        backend = self.file_backend
        outdated: list[str] = []
        self.file_backend = SimpleNamespace(
            join_path=backend.join_path,
            isfile=backend.isfile,
            isdir=backend.isdir,
            rmtree=lambda path: backend.rmtree(path),
            remove=outdated.append,
        )
        try:
            super()._save_checkpoint_with_step(runner, step, meta)
        finally:
            self.file_backend = backend
        for path in outdated:
            backend.remove(path)


@HOOKS.register_module()
class SafeLoggerHook(LoggerHook):
    """mmengine's `LoggerHook`, with its arguments, but only the first rank writes a test's scores.

    In mmengine every rank writes the same JSON file at once, which can garble it.
    """

    @master_only
    def after_test_epoch(self, runner: Runner, metrics: dict | None = None) -> None:
        super().after_test_epoch(runner, metrics)


def record_config(cfg: Config, source: Path, work_dir: Path) -> None:
    """Writes the full config into the work directory, under the name of its `source` file.

    A file of that name may be the user's own config, or the record of how the checkpoints there
    were trained. So it is replaced only if it is the record of an attempt that saved no checkpoint.
    """
    record = work_dir / f'{source.stem}.py'
    if record.exists():
        is_a_record = record.read_bytes().startswith(_CONFIG_HEADING)
        if not is_a_record or record.resolve() == source.resolve() or any(work_dir.glob('*.pth')):
            return
    with replacing(record) as file:
        file.write(_CONFIG_HEADING + cfg.pretty_text.encode())
