import json
import shutil

import cv2
import pytest
import torch
from mmengine import load
from support import changed_parts, cli, weights

from mmhandobj.apis import load_config
from mmhandobj.demo.run import demo_config


def dumped(name, demo_dir, tmp_path):
    cfg = demo_config(name, demo_dir)
    cfg.work_dir = str(tmp_path / 'work')
    cfg.dump(tmp_path / 'config.py')
    return tmp_path / 'config.py'


def test_testing_a_segmentor_saves_scores_pictures_and_masks(demo_dir, source_checkpoint, tmp_path):
    config = dumped('source', demo_dir, tmp_path)
    cli(
        'test', config, source_checkpoint, '--show-dir', tmp_path / 'vis', '--out', tmp_path / 'out'
    )
    (scores,) = (tmp_path / 'work').glob('*/*.json')
    assert json.loads(scores.read_text())['hand/IoU'] > 0.5
    assert len(list((tmp_path / 'vis').iterdir())) == 5
    assert set(cv2.imread(str(tmp_path / 'out/0000.png')).flat) == {0, 1}


def test_saved_masks_that_share_a_name_stay_apart(demo_dir, source_checkpoint, tmp_path):
    for part in ('test', 'testannot'):
        for video in ('a', 'b'):
            shutil.copytree(demo_dir / 'data/source' / part, tmp_path / 'data' / part / video)
    options = '--cfg-options', f'test_dataloader.dataset.data_root={tmp_path / "data"}'
    config = dumped('source', demo_dir, tmp_path)
    cli('test', config, source_checkpoint, '--out', tmp_path / 'out', *options)
    assert len([*tmp_path.glob('out/[ab]/*.png')]) == 10


def test_testing_a_detector_saves_pictures_and_boxes(demo_dir, tmp_path):
    config = dumped('detector', demo_dir, tmp_path)
    cli('train', config, '--cfg-options', 'train_cfg.max_epochs=1')
    outputs = '--show-dir', tmp_path / 'vis', '--out', tmp_path / 'out.pkl'
    cli('test', config, tmp_path / 'work/epoch_1.pth', *outputs)
    assert len(list((tmp_path / 'vis').iterdir())) == len(load(tmp_path / 'out.pkl')) == 5


def test_bad_input_gets_one_line(demo_dir, source_checkpoint, tmp_path):
    config = dumped('source', demo_dir, tmp_path)
    for arguments, message in [
        (['train', 'absent.py'], 'absent.py: no such config'),
        (['train', config, '--auto-scale-lr'], 'base_batch_size'),
        (['train', config, '--cfg-options', 'train_dataloader.dataset.split=x'], 'no such folder'),
        (['test', config, source_checkpoint, '--out', demo_dir / 'data'], 'not empty'),
        (['train', demo_dir / 'data/source/test/0000.png'], 'Only py'),
        (['train', config, '--cfg-options', 'model.decode_head.type=Lihgt'], 'py: Lihgt is not in'),
        (['train', config, '--cfg-options', 'model.decode_head.chanels=4'], 'py: .*chanels'),
        (['browse', config, '--cfg-options', 'train_dataloader.dataset.slit=x'], 'py: .*slit'),
        (['test', config, 'absent.pth'], 'absent.pth: no such checkpoint'),
        (['test', config, config], 'config.py: not a checkpoint'),
        (
            ['test', config, source_checkpoint, '--cfg-options', 'model.decode_head.channels=4'],
            'fit',
        ),
    ]:
        with pytest.raises(SystemExit, match=f'^error: .*{message}.*$'):
            cli(*arguments)


@pytest.mark.parametrize(
    ('name', 'smaller'),
    [
        ('faster-rcnn_r50_fpn_1x', {'model.train_cfg.rcnn.sampler.num': 8}),
        ('retinanet_r50_fpn_1x', {}),
        ('rtmdet_tiny_300e', {}),
    ],
)
def test_stock_detectors_train_with_the_transform_and_resume(real_data, tmp_path, name, smaller):
    cfg = load_config(f'configs/background_mixup/{name}_bgmix_surgery.py', smaller, tmp_path)
    cfg.model.backbone.init_cfg = None
    cfg.val_cfg = cfg.val_dataloader = cfg.val_evaluator = None
    cfg.default_hooks.checkpoint.interval = 1
    loader = cfg.train_dataloader
    loader.update(batch_size=2, num_workers=0, persistent_workers=False)
    loader.dataset.update(data_root=str(real_data('surgery')), indices=2)
    *steps, mix, pack = loader.dataset.pipeline
    mix.update(backgrounds=str(real_data('backgrounds')), prob=1)
    loader.dataset.pipeline = [*steps, mix, dict(type='Resize', scale=(128, 128)), pack]
    for hook in cfg.get('custom_hooks', []):
        hook.get('switch_pipeline', []).clear()
    cfg.dump(tmp_path / 'config.py')

    for epochs in (1, 2):
        options = '--cfg-options', f'train_cfg.max_epochs={epochs}'
        cli('train', tmp_path / 'config.py', '--resume', *options)
        if epochs == 1:
            written = (tmp_path / 'epoch_1.pth').stat().st_mtime_ns
    assert (tmp_path / 'epoch_1.pth').stat().st_mtime_ns == written
    assert torch.load(tmp_path / 'epoch_2.pth')['meta']['iter'] == 2
    assert 'neck' in changed_parts(*(weights(tmp_path / f'epoch_{i}.pth') for i in (1, 2)))
