"""Runs that are killed at random points or run out of room, and are then resumed."""

import random
from pathlib import Path

import pytest
import torch
from mishaps import error_without_room, killed_at
from scenes import semi_config
from support import changed_parts, cli, lines, write_video

from mmhandobj.apis.train.runs import latest_checkpoint
from mmhandobj.demo.run import demo_config
from mmhandobj.io.frames import FrameSource
from mmhandobj.io.images import list_images


def saved(cfg):
    """The latest checkpoint, in which the optimiser has taken each step once."""
    checkpoint = torch.load(latest_checkpoint(cfg.work_dir), map_location='cpu')
    steps = max(int(state['step']) for state in checkpoint['optimizer']['state'].values())
    # On a GPU, fp16 skips the steps that overflow.
    assert steps == checkpoint['meta']['iter'] or torch.cuda.is_available()
    return checkpoint


def train_through_kills(cfg, most_changes):
    """Returns the checkpoint that each attempt left."""
    folder, rng, left = Path(cfg.work_dir), random.Random(0), []
    cfg.dump(file := folder.with_name('config.py'))
    for _ in range(30):
        killed = killed_at(rng.randint(1, most_changes), folder, 'train', file, '--resume')
        if left or latest_checkpoint(folder):
            left.append(saved(cfg))
        if not killed:
            break
    iterations = [checkpoint['meta']['iter'] for checkpoint in left]
    assert not killed and iterations == sorted(iterations) and len(set(iterations)) > 2
    assert not [*folder.rglob('*.partial')]
    return left


@pytest.fixture
def source_config(demo_dir, tmp_path):
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.train_cfg.max_epochs = str(tmp_path / 'run'), 6
    return cfg


def test_source_training_keeps_its_discriminator_through_kills(source_config):
    *_, last = train_through_kills(source_config, 20)
    assert last['meta']['iter'] == 18
    assert {int(state['step']) for state in last['optimizer']['state'].values()} == {18}
    assert last['state_dict']['shape_prior.layers.3.num_batches_tracked'] == 18


def test_uma_keeps_its_rounds_through_kills(uma_config):
    uma_config.custom_hooks[0].tolerance, uma_config.train_cfg.max_epochs = 0, 4
    left = train_through_kills(uma_config, 260)
    final = torch.load(Path(uma_config.work_dir, 'adapted.pth'))['meta']['uma_rounds']
    assert len(final['mean_uncertainty']) == 5
    for checkpoint in left:  # a round that is labelled again comes out the same
        known = checkpoint['meta']['uma_rounds']['mean_uncertainty']
        assert len(known) == checkpoint['meta']['epoch'] + 1
        assert known == pytest.approx(final['mean_uncertainty'][: len(known)], rel=1e-3)
    assert len(list_images(Path(uma_config.work_dir, 'pseudo_labels'))) == 21


def test_the_teacher_arrives_on_time_through_kills(scenes_dir, tmp_path):
    cfg = semi_config(scenes_dir, tmp_path / 'run')
    cfg.train_cfg.max_iters, cfg.custom_hooks[0].burn_in = 9, 6
    assert train_through_kills(cfg, 28)[0]['meta']['iter'] < 6
    states = [torch.load(tmp_path / f'run/iter_{step}.pth')['state_dict'] for step in range(1, 10)]
    assert [bool(state['has_teacher']) for state in states] == [False] * 6 + [True] * 3
    assert changed_parts(states[0], states[5]) == {'student'}
    name = 'rpn_head.rpn_conv.weight'
    teacher = states[5][f'student.{name}']
    for state in states[6:]:
        teacher = 0.75 * teacher + 0.25 * state[f'student.{name}']
        torch.testing.assert_close(state[f'teacher.{name}'], teacher)


@pytest.mark.parametrize('room', [2_000, 50_000])
def test_training_without_room_keeps_the_last_checkpoint(source_config, tmp_path, room):
    source_config.dump(file := tmp_path / 'config.py')
    cli('train', file, '--cfg-options', 'train_cfg.max_epochs=1')
    assert 'File too large' in error_without_room(room, 'train', file, '--resume')
    (tmp_path / 'run/last_checkpoint').write_text('')  # as a full disk can leave it
    assert saved(source_config)['meta']['iter'] == 3
    cli('train', file, '--resume')
    assert [path.name for path in (tmp_path / 'run').glob('*.pth')] == ['epoch_6.pth']
    assert saved(source_config)['meta']['iter'] == 18


@pytest.fixture
def predict(scene_images, source_checkpoint, tmp_path):
    video = write_video(tmp_path / 'a.mp4', scene_images * 15)
    cli('predict', video, '--model', source_checkpoint, '--out', tmp_path / 'whole')
    return 'predict', video, '--model', source_checkpoint, '--out', tmp_path / 'out', '--resume'


def assert_as_if_unbroken(folder):
    def files(run):
        found = (folder / run).glob('[mu]*/*/*')
        return {path.relative_to(folder / run): path.read_bytes() for path in found}

    assert lines(folder / 'out') == lines(folder / 'whole')
    assert len(files('out')) == 240 and files('out') == files('whole')
    assert len([*FrameSource(folder / 'out/overlays')]) == 120


def test_prediction_through_kills(predict, tmp_path):
    rng, out = random.Random(0), tmp_path / 'out'
    for most in (3, 6, 150, 150, 150):
        assert killed_at(rng.randint(most // 3, most), out, *predict)
    with (out / 'predictions.jsonl').open('a') as file:
        file.write('{"file": "a.mp4", "fra')
    with pytest.raises(SystemExit, match='another stride'):
        cli(*predict, '--stride', 2)
    cli(*predict)
    assert_as_if_unbroken(tmp_path)


def test_resuming_repeats_only_what_the_overlay_lacks(predict, tmp_path):
    assert killed_at(440, tmp_path / 'out', *predict)
    first = (tmp_path / 'out/masks/a/000000.png').stat().st_mtime_ns
    (overlay,) = (tmp_path / 'out/overlays').iterdir()
    overlay.write_bytes(overlay.read_bytes()[:-300])
    cli(*predict)
    assert (tmp_path / 'out/masks/a/000000.png').stat().st_mtime_ns == first
    assert_as_if_unbroken(tmp_path)


@pytest.mark.parametrize('room', [50, 600, 9_000])
def test_prediction_without_room(predict, tmp_path, room):
    assert 'File too large' in error_without_room(room, *predict)
    cli(*predict)
    assert_as_if_unbroken(tmp_path)
