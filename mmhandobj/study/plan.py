"""A study file, expanded into one job for each row and seed."""

import hashlib
import inspect
import json
from dataclasses import dataclass, field
from pathlib import Path

from mmengine.config import Config
from mmengine.runner import Runner

from ..apis import load_config
from ..checkpoints import checkpoint_path
from ..utils.errors import InputError

# A config's other entries are only variables that these were built from.
_RUNNER_KEYS = set(inspect.signature(Runner).parameters) - {'work_dir'}


@dataclass
class Job:
    """A config to train, unless it only scores the checkpoint of `parent`, and then to test."""

    group: str
    row: str
    seed: int
    cfg: Config
    trains: bool
    parent: 'Job | None'
    # A hash of all that decides the result: a changed config is never taken for a finished run.
    key: str
    # The row's `x` and `cited`, which only the report reads.
    notes: dict

    @property
    def checkpoint(self) -> Path:
        return Path(self.cfg.work_dir, 'final.pth')


@dataclass
class Study:
    name: str
    columns: dict[str, str]
    plots: list[dict]
    jobs: list[Job]
    tables: list[dict] = field(default_factory=list)


def _make_job(row: dict, seed: int, parent: Job | None, work_dir: Path, options: dict) -> Job:
    seeds = dict.fromkeys(['randomness.seed', *row.get('seed_keys', [])], seed)
    cfg = load_config(row['config'], {**row.get('options', {}), **seeds, **options})
    if 'test_set' in row:
        pipeline = cfg.test_dataloader.dataset.pipeline
        cfg.test_dataloader.dataset = dict(row['test_set'], pipeline=pipeline, test_mode=True)
    if row.get('watch_test'):
        cfg.val_dataloader, cfg.val_evaluator = cfg.test_dataloader, cfg.test_evaluator
        cfg.val_cfg = dict(type='ValLoop')
    trains = row.get('train', True)
    settings = {name: value for name, value in cfg.to_dict().items() if name in _RUNNER_KEYS}
    if parent is None and not trains:
        if not cfg.get('load_from'):
            raise InputError(f'the row {row["name"]!r} does not train: give `after` or `load_from`')
        # Weights from elsewhere are known by their content, and how they were trained is moot.
        settings = {name: value for name, value in settings.items() if 'train' not in name}
        settings['weights'] = hashlib.sha256(
            checkpoint_path(cfg.load_from).read_bytes()
        ).hexdigest()
    identity = json.dumps([settings, trains, parent and parent.key], sort_keys=True)
    key = hashlib.sha256(identity.encode()).hexdigest()[:10]
    cfg.work_dir = str(work_dir / f'{Path(row["config"]).stem}-{key}')
    if parent is not None:
        cfg.load_from = str(parent.checkpoint)
    notes = {name: row[name] for name in ('x', 'cited') if row.get(name)}
    return Job(row.get('group', ''), row['name'], seed, cfg, trains, parent, key, notes)


def load_study(path: str | Path, work_dir: Path, options: dict | None = None) -> Study:
    """Reads a study (see docs/studies.md). `options` apply to every one of its configs."""
    spec = load_config(path)
    jobs: dict[tuple[str, str, int], Job] = {}
    for row in spec.rows:
        group = row.get('group', '')
        for seed in row.get('seeds', spec.seeds):
            parent = jobs.get((group, row.get('after'), seed))
            if row.get('after') and parent is None:
                raise InputError(f'{path}: no row {row["after"]!r} with seed {seed} comes earlier')
            if (group, row['name'], seed) in jobs:
                raise InputError(f'{path}: two rows are named {row["name"]!r}')
            jobs[group, row['name'], seed] = _make_job(row, seed, parent, work_dir, options or {})
    plots, tables = spec.get('plots', []), spec.get('tables', [])
    return Study(Path(path).stem, dict(spec.columns), plots, list(jobs.values()), tables)
