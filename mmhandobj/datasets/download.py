"""Fetching UTG and YHG from the repository of the UMA paper."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from ..utils.errors import InputError

REPOSITORY = 'https://github.com/cai-mj/UMA'
DATASETS = ('UTG', 'Yale_Human_Grasp')


def fetch_uma_datasets(out_dir: Path, repository: str = REPOSITORY) -> list[Path]:
    """Downloads the sets that `out_dir` lacks, and returns their folders. Each move is atomic."""
    missing = [name for name in DATASETS if not (out_dir / name).exists()]
    if not missing:
        return []
    if shutil.which('git') is None:
        raise InputError('fetching the datasets needs git, which is not on the PATH')
    out_dir.mkdir(parents=True, exist_ok=True)
    # On the same file system, so that the rename is atomic.
    with tempfile.TemporaryDirectory(prefix='.fetch-', dir=out_dir) as clone:
        if subprocess.run(['git', 'clone', '--depth', '1', '--', repository, clone]).returncode:
            raise InputError(f'{repository}: git could not clone it')
        for name in missing:
            if not Path(clone, 'data', name).is_dir():
                raise InputError(f'{repository}: it has no folder data/{name}')
        return [Path(clone, 'data', name).rename(out_dir / name) for name in missing]
