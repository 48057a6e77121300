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
from ..utils.config_parts import apply_options
from ..utils.errors import InputError

# A config's other entries are only variables that these were built from.
_DECIDING_KEYS = {*inspect.signature(Runner).parameters, 'adapt'} - {'work_dir'}


@dataclass
class Job:
    """A config to train, unless it only scores a checkpoint, and then to test."""

    group: str
    row: str
    seed: int
    cfg: Config
    trains: bool
    # The jobs whose checkpoints it reads.
    parents: list['Job']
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


def _seed_shares(part: object, seed: int) -> None:
    """Gives the seed to each dataset's `share`, so that it picks the labelled images too."""
    if isinstance(part, dict) and isinstance(part.get('share'), dict):
        part['share']['seed'] = seed
    if isinstance(part, dict | list):
        for child in part.values() if isinstance(part, dict) else part:
            _seed_shares(child, seed)


def _make_job(row: dict, seed: int, parents: dict[str, Job], work_dir: Path, options: dict) -> Job:
    """`parents` maps a config key, such as `load_from`, to the job whose checkpoint it takes."""
    seeds = dict.fromkeys(['randomness.seed', *row.get('seed_keys', [])], seed)
    cfg = load_config(row['config'], {**row.get('options', {}), **seeds, **options})
    if row.get('seed_shares'):
        _seed_shares(cfg.train_dataloader, seed)
    if 'test_set' in row:
        pipeline = cfg.test_dataloader.dataset.pipeline
        cfg.test_dataloader.dataset = dict(row['test_set'], pipeline=pipeline, test_mode=True)
    if row.get('watch_test'):
        cfg.val_dataloader, cfg.val_evaluator = cfg.test_dataloader, cfg.test_evaluator
        cfg.val_cfg = dict(type='ValLoop')
    if 'adapt' in row:
        cfg.adapt = row['adapt']
    trains = row.get('train', 'adapt' not in row)
    settings = {name: value for name, value in cfg.to_dict().items() if name in _DECIDING_KEYS}
    if 'load_from' not in parents and not trains:
        if not cfg.get('load_from'):
            raise InputError(f'the row {row["name"]!r} does not train: give `after` or `load_from`')
        # Weights from elsewhere are known by their content, and how they were trained is moot.
        settings = {name: value for name, value in settings.items() if 'train' not in name}
        settings['weights'] = hashlib.sha256(
            checkpoint_path(cfg.load_from).read_bytes()
        ).hexdigest()
    parent_keys: list = [parent.key for parent in parents.values()] or [None]
    identity = json.dumps([settings, trains, *parent_keys], sort_keys=True)
    key = hashlib.sha256(identity.encode()).hexdigest()[:10]
    cfg.work_dir = str(work_dir / f'{Path(row["config"]).stem}-{key}')
    apply_options(cfg, {name: str(parent.checkpoint) for name, parent in parents.items()})
    notes = {name: row[name] for name in ('x', 'cited') if row.get(name)}
    return Job(
        row.get('group', ''), row['name'], seed, cfg, trains, [*parents.values()], key, notes
    )


def load_study(path: str | Path, work_dir: Path, options: dict | None = None) -> Study:
    """Reads a study (see docs/studies.md). `options` apply to every one of its configs."""
    spec = load_config(path)
    jobs: dict[tuple[str, str, int], Job] = {}

    def earlier(group: str, name: str, seed: int) -> Job:
        if job := jobs.get((group, name, seed)) or jobs.get(('', name, seed)):
            return job
        raise InputError(f'{path}: no row {name!r} with seed {seed} comes earlier')

    for row in spec.rows:
        group, needed = (
            row.get('group', ''),
            dict(load_from=row.get('after'), **row.get('uses', {})),
        )
        for seed in row.get('seeds', spec.seeds):
            parents = {key: earlier(group, name, seed) for key, name in needed.items() if name}
            if (group, row['name'], seed) in jobs:
                raise InputError(f'{path}: two rows are named {row["name"]!r}')
            jobs[group, row['name'], seed] = _make_job(row, seed, parents, work_dir, options or {})
    plots, tables = spec.get('plots', []), spec.get('tables', [])
    return Study(Path(path).stem, dict(spec.columns), plots, list(jobs.values()), tables)
