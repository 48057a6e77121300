"""Killed runs, full disks, and runs that could only be wrong."""

import errno
import itertools
import subprocess
import sys
import time
from pathlib import Path

import pytest
import torch
from scenes import scenes_config
from support import changed_parts, cli, lines, weights, write_video

from mmhandobj.apis import run_test, run_training
from mmhandobj.apis.runs import latest_checkpoint
from mmhandobj.datasets.detection import HandObjectCocoDataset
from mmhandobj.datasets.frames import FrameSource
from mmhandobj.datasets.image_files import write_image
from mmhandobj.demo.run import demo_config
from mmhandobj.errors import InputError


def kill_when(ready, *arguments):
    process = subprocess.Popen([sys.executable, '-m', 'mmhandobj', *map(str, arguments)])
    while not ready():
        assert process.poll() is None
        time.sleep(0.002)
    process.kill()
    process.wait()


def fill_disk(monkeypatch, after, suffix):
    """The files with that suffix fail, from the one after `after` on."""
    replace, count = Path.replace, itertools.count()

    def failing(path, target):
        if target.suffix == suffix and next(count) >= after:
            raise OSError(errno.ENOSPC, 'No space left on device')
        return replace(path, target)

    monkeypatch.setattr(Path, 'replace', failing)


@pytest.fixture
def source_config(demo_dir, tmp_path):
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.train_cfg.max_epochs = str(tmp_path / 'run'), 2
    return cfg


def test_a_full_disk_keeps_the_last_checkpoint(source_config, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(OSError, match=r'No space.*epoch_2'):
        fill_disk(patch, 1, '.pth')
        run_training(source_config)
    Path(source_config.work_dir, 'last_checkpoint').write_text('')
    assert [path.name for path in Path(source_config.work_dir).glob('*.pth*')] == ['epoch_1.pth']
    runner = run_training(source_config, resume=True)
    assert len(runner.message_hub.get_scalar('train/loss').data[0]) == runner.iter == 6
    assert [path.name for path in Path(source_config.work_dir).glob('*.pth')] == ['epoch_2.pth']
    (state, *_) = torch.load(latest_checkpoint(source_config.work_dir))['optimizer'][
        'state'
    ].values()
    assert state['step'] == 6


def test_an_earlier_run_is_not_overwritten_and_a_seed_repeats(source_config, tmp_path):
    run_training(source_config)
    with pytest.raises(InputError, match='--resume'):
        run_training(source_config)
    source_config.work_dir = str(tmp_path / 'again')
    run_training(source_config)
    pair = (weights(tmp_path / name / 'epoch_2.pth') for name in ('run', 'again'))
    assert torch.cuda.is_available() or not changed_parts(*pair)


def test_resuming_loads_no_past_batch(scenes_dir, tmp_path, monkeypatch):
    loaded, load = [], HandObjectCocoDataset.prepare_data
    monkeypatch.setattr(
        HandObjectCocoDataset, 'prepare_data', lambda s, i: loaded.append(i) or load(s, i)
    )
    for name, stops in dict(whole=[5], resumed=[3, 5]).items():
        cfg = scenes_config(scenes_dir, tmp_path / name)
        for stop in stops:
            cfg.train_cfg.max_iters = stop
            run_training(cfg, resume=True)
    assert loaded[:20] == loaded[20:]


def test_a_run_killed_within_a_uma_round_goes_on_from_it(uma_config, tmp_path):
    uma_config.custom_hooks[0].tolerance, uma_config.train_cfg.max_epochs = 0, 5
    uma_config.dump(tmp_path / 'uma.py')
    kill_when(Path(uma_config.work_dir, 'rounds/2.png').exists, 'train', tmp_path / 'uma.py')
    before = torch.load(latest_checkpoint(uma_config.work_dir))['meta']['uma_rounds']
    assert run_training(uma_config, resume=True).iter == 15
    after = torch.load(Path(uma_config.work_dir, 'adapted.pth'))['meta']['uma_rounds']
    known = before['mean_uncertainty']
    assert after['mean_uncertainty'][: len(known)] == pytest.approx(known, rel=1e-3)
    assert len(after['mean_uncertainty']) == 6


def test_a_killed_prediction_resumes_to_the_same_files(scene_images, source_checkpoint, tmp_path):
    video = write_video(tmp_path / 'a.mp4', scene_images * 15)
    command = 'predict', video, '--model', source_checkpoint, '--out'
    cli(*command, tmp_path / 'whole')
    kill_when((tmp_path / 'out/masks/a/000070.png').exists, *command, tmp_path / 'out')
    with (tmp_path / 'out/predictions.jsonl').open('a') as file:
        file.write('{"file": "a.mp4", "fra')
    first = (tmp_path / 'out/masks/a/000000.png').stat().st_mtime_ns
    with pytest.raises(SystemExit, match='another stride'):
        cli(*command, tmp_path / 'out', '--resume', '--stride', 2)
    cli(*command, tmp_path / 'out', '--resume')
    assert (tmp_path / 'out/masks/a/000000.png').stat().st_mtime_ns == first
    assert lines(tmp_path / 'out') == lines(tmp_path / 'whole')
    for line in lines(tmp_path / 'out'):
        ours, whole = (tmp_path / run / line['mask'] for run in ('out', 'whole'))
        assert ours.read_bytes() == whole.read_bytes()
    (rest,) = (tmp_path / 'out/overlays').glob('a.from_*.mp4')
    assert len([*FrameSource(rest)]) == 120 - int(rest.stem[-6:])


def test_prediction_resumes_after_a_full_disk(scenes_dir, source_checkpoint, tmp_path, monkeypatch):
    command = 'predict', scenes_dir / 'images', '--model', source_checkpoint, '--out', tmp_path
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r'No space.*\.png'):
        fill_disk(patch, 7, '.png')
        cli(*command)
    cli(*command, '--resume')
    assert [line['file'] for line in lines(tmp_path)] == [f'{index}.png' for index in range(8)]
    assert len(list(tmp_path.glob('[mu]*/*'))) == 16


def test_a_loss_that_turns_nan_stops_training(source_config):
    source_config.model.decode_head.loss_decode.dice_weight = float('nan')
    with pytest.raises(InputError, match='the loss is nan at iteration 1'):
        run_training(source_config)
    assert latest_checkpoint(source_config.work_dir) is None


def test_other_classes_are_refused(scenes_dir, detector_checkpoint, tmp_path):
    cfg = scenes_config(scenes_dir, tmp_path)
    cfg.test_dataloader.dataset.metainfo = dict(classes=('object', 'hand'))
    with pytest.raises(InputError, match='the checkpoint has the classes'):
        run_test(cfg, detector_checkpoint)
    cfg.train_dataloader.dataset.metainfo = dict(classes=('hand', 'object', 'tool'))
    with pytest.raises(InputError, match='num_classes is 2, but the dataset has 3'):
        run_training(cfg)


def test_a_bad_training_image_is_named(source_config, tmp_path):
    for folder in ('train', 'trainannot'):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / 'a.png').write_text('text')
    source_config.train_dataloader.dataset.data_root = str(tmp_path)
    with pytest.raises(InputError, match=r'a\.png: not a readable image'):
        run_training(source_config)


def test_output_inside_the_input_is_not_read_back(scene_images, source_checkpoint, tmp_path):
    write_image(tmp_path / 'a.png', scene_images[0])
    for _ in range(2):
        cli(
            'predict', tmp_path, '--model', source_checkpoint, '--out', tmp_path / 'out', '--resume'
        )
    assert [line['file'] for line in lines(tmp_path / 'out')] == ['a.png']
