"""Earlier results, and runs that could only be wrong."""

import numpy as np
import pytest
import torch
from mishaps import error_without_room
from scenes import scenes_config
from support import changed_parts, cli, lines, weights

from mmhandobj.apis import run_test, run_training
from mmhandobj.apis.train.runs import latest_checkpoint
from mmhandobj.datasets.detection import HandObjectCocoDataset
from mmhandobj.demo.run import demo_config
from mmhandobj.io.images import write_image
from mmhandobj.utils.errors import InputError


@pytest.fixture
def source_config(demo_dir, tmp_path):
    cfg = demo_config('source', demo_dir)
    cfg.work_dir, cfg.train_cfg.max_epochs = str(tmp_path / 'run'), 2
    return cfg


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
    write_image(tmp_path / 'trainannot/a.png', np.full((8, 8), 255, np.uint8))
    (tmp_path / 'train').mkdir()
    (tmp_path / 'train/a.png').write_text('text')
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


def test_the_users_config_and_the_record_of_a_run_are_kept(source_config, tmp_path):
    own = tmp_path / 'run/mine.py'
    own.parent.mkdir()
    own.write_text(text := f'# My notes\n{source_config.pretty_text}')
    cli('train', own)
    assert own.read_text() == text

    other = tmp_path / 'other'
    with pytest.raises(SystemExit, match='no such folder'):
        cli('train', own, '--work-dir', other, '--cfg-options', 'train_dataloader.dataset.split=zz')
    cli('train', own, '--work-dir', other)
    record = (other / 'mine.py').read_text()
    assert "'zz'" not in record
    cli('test', own, other / 'epoch_2.pth', '--work-dir', other)
    cli('train', other / 'mine.py', '--resume', '--cfg-options', 'train_cfg.max_epochs=3')
    assert (other / 'epoch_3.pth').is_file()
    assert (other / 'mine.py').read_text() == record


def test_training_refuses_a_checkpoint_of_another_network(
    source_config, source_checkpoint, detector_checkpoint
):
    source_config.load_from = str(detector_checkpoint)
    with pytest.raises(InputError, match=r'iter_300\.pth: does not fit.*of the backbone unset'):
        run_training(source_config)
    source_config.model.decode_head.channels = 4
    with pytest.raises(InputError, match='does not fit'):
        run_training(source_config, resume=str(source_checkpoint))
    source_config.load_from = str(source_checkpoint)  # a new head is what fine-tuning is for
    assert run_training(source_config).iter == 6


def test_corrected_prelabels_are_not_written_again(scenes_dir, source_checkpoint, tmp_path):
    command = 'predict', scenes_dir / 'images', '--model', source_checkpoint, '--coco', '--resume'
    cli(*command, '--out', tmp_path)
    (tmp_path / 'annotations.json').write_text('corrected')
    with pytest.raises(SystemExit, match='your corrections'):
        cli(*command, '--out', tmp_path)
    assert (tmp_path / 'annotations.json').read_text() == 'corrected'


def test_a_run_that_read_nothing_can_be_tried_again(scenes_dir, tmp_path, monkeypatch):
    monkeypatch.setenv('HOME', str(tmp_path))
    with pytest.raises(SystemExit, match='not a readable image'):
        cli('predict', scenes_dir / 'train.json', '--out=~/masks')
    cli('predict', scenes_dir / 'images/0.png', '--out=~/masks')
    assert len(lines(tmp_path / 'masks')) == 1


@pytest.mark.parametrize('option', ['train_cfg.max_epochs', 'size=[1,'])
def test_a_malformed_option_is_named(option, capsys):
    with pytest.raises(SystemExit):
        cli('train', 'configs/demo/source.py', '--cfg-options', option)
    assert f'{option!r} is not KEY=VALUE' in capsys.readouterr().err


def test_a_full_disk_under_the_redirected_log_gets_one_line(source_config, tmp_path):
    source_config.dump(tmp_path / 'config.py')
    with (tmp_path / 'log.txt').open('wb') as log:
        log.truncate(2**24)  # more than any other file of the run needs
    said = error_without_room(2**24, 'train', tmp_path / 'config.py', log=tmp_path / 'log.txt')
    assert 'File too large' in said
