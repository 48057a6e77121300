"""mmengine deletes the oldest checkpoint first, and then writes the new one in place.

With `max_keep_ckpts=1`, a kill or a full disk between the two leaves no checkpoint at all.
"""

import functools
import io
import os
from pathlib import Path
from typing import Any
from unittest import mock

import torch
from mmengine.hooks import CheckpointHook
from mmengine.runner import runner

from ..io.atomic import replacing
from ..structures.format_version import FORMAT_VERSION


def apply() -> None:
    save, save_step = runner.save_checkpoint, CheckpointHook._save_checkpoint_with_step

    @functools.wraps(save)
    def save_atomically(checkpoint: dict, filename: str, **options: Any) -> None:
        checkpoint['meta']['format_version'] = FORMAT_VERSION
        if '://' in filename:
            save(checkpoint, filename, **options)
            return
        content = io.BytesIO()  # torch would hide why a write failed
        torch.save(checkpoint, content)
        with replacing(Path(filename)) as file:
            file.write(content.getbuffer())
            file.flush()
            os.fsync(file.fileno())  # or a power cut could take this one and the one before

    @functools.wraps(save_step)
    def save_then_remove(hook: CheckpointHook, *args: Any, **kwargs: Any) -> None:
        outdated: list[str] = []
        with mock.patch.object(hook.file_backend, 'remove', outdated.append):
            save_step(hook, *args, **kwargs)
        for path in outdated:
            hook.file_backend.remove(path)

    runner.save_checkpoint = save_atomically
    CheckpointHook._save_checkpoint_with_step = save_then_remove
