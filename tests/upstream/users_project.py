"""Someone else's OpenMMLab project: `users_project.py FOLDER [mmhandobj]`.

It works in FOLDER, with or without the import, and writes what it saw to `seen.json` there.
"""

import gc
import importlib.util
import json
import os
import sys
from fractions import Fraction
from pathlib import Path

import cv2
import torch
from mmcv.transforms import LoadImageFromFile
from mmengine.config import Config
from mmengine.optim import AmpOptimWrapper
from mmengine.registry import OPTIM_WRAPPERS
from mmengine.runner import CheckpointLoader, Runner
from PIL import Image
from safetensors.torch import save_file

LOAD = dict(type='LoadImageFromFile')
FLIP = dict(type='RandomFlip', prob=0.5)
SMALL_RESNET = dict(depth=18, base_channels=8, init_cfg=None, norm_cfg=dict(type='BN'))


def outcome(call):
    try:
        return repr(call())
    except Exception as error:
        return type(error).__name__


def settings_and_loaders():
    save_file(dict(weight=torch.ones(1)), 'theirs.safetensors')
    torch.save(dict(weight=torch.ones(1)), 'hands-fast')  # a file that has a zoo model's name
    torch.save(dict(ratio=Fraction(1, 3)), 'pickled.pth')
    files = 'theirs.safetensors', 'hands-fast', 'pickled.pth'
    seen = {name: outcome(lambda n=name: CheckpointLoader.load_checkpoint(n)) for name in files}
    for name in ('bad.jpg', 'bad.webp'):
        Path(name).write_text('text')
        load = LoadImageFromFile(ignore_empty=True)
        seen[name] = outcome(lambda n=name, load=load: load(dict(img_path=n)))
    return dict(
        seen,
        pillow=[Image.MAX_IMAGE_PIXELS, sorted(Image.registered_extensions())],
        threads=[cv2.getNumThreads(), torch.get_num_threads()],
        collects_garbage=gc.isenabled(),
        amp=OPTIM_WRAPPERS.get('AmpOptimWrapper') is AmpOptimWrapper,
    )


def stock_config(package, model_file, dataset):
    folder = Path(importlib.util.find_spec(package).origin).parent / '.mim/configs/_base_/models'
    return dict(
        default_scope=package,
        model=Config.fromfile(folder / model_file).model,
        train_dataloader=dict(batch_size=2, sampler=dict(type='InfiniteSampler'), dataset=dataset),
        optim_wrapper=dict(optimizer=dict(type='SGD', lr=0.01)),
        default_hooks=dict(
            logger=dict(type='LoggerHook', interval=1),
            checkpoint=dict(type='CheckpointHook', by_epoch=False, interval=1, max_keep_ckpts=2),
        ),
        log_processor=dict(by_epoch=False),
        randomness=dict(seed=0),
        work_dir=package,
    )


def stock_detector(data):
    pipeline = [LOAD, dict(type='LoadAnnotations'), FLIP, dict(type='PackDetInputs')]
    dataset = dict(type='CocoDataset', data_root=data, ann_file='train.json', pipeline=pipeline)
    dataset.update(data_prefix=dict(img='train'), metainfo=dict(classes=('hand',)))
    cfg = stock_config('mmdet', 'faster-rcnn_r50_fpn.py', dataset)
    model = cfg['model']
    model.backbone.update(SMALL_RESNET)
    model.neck.in_channels = [8, 16, 32, 64]
    model.roi_head.bbox_head.update(num_classes=1, fc_out_channels=8)
    model.train_cfg.rcnn.sampler.num = 16
    return cfg


def stock_segmentor(data):
    pipeline = [LOAD, dict(type='LoadAnnotations'), FLIP, dict(type='PackSegInputs')]
    dataset = dict(type='BaseSegDataset', data_root=data, img_suffix='.png', pipeline=pipeline)
    dataset.update(data_prefix=dict(img_path='train', seg_map_path='trainannot'))
    cfg = stock_config('mmseg', 'fpn_r50.py', dict(dataset, metainfo=dict(classes=('a', 'b'))))
    model = cfg['model']
    model.update(pretrained=None)
    model.backbone.update(SMALL_RESNET)
    model.neck.in_channels = [8, 16, 32, 64]
    model.data_preprocessor.size = (96, 128)
    return cfg


def train_and_resume(cfg):
    """Two runs in one work directory, the second with other settings."""
    losses = []
    for steps in (2, 4):
        Config(dict(cfg, resume=True, train_cfg=dict(by_epoch=False, max_iters=steps))).dump('a.py')
        runner = Runner.from_cfg(Config.fromfile('a.py'))
        runner.train()
        losses += runner.message_hub.get_scalar('train/loss').data[0].tolist()
    folder = Path(runner.work_dir)
    return dict(
        losses=losses,
        files=sorted(path.name for path in folder.iterdir() if path.is_file()),
        config=(folder / 'a.py').read_text(),
        meta=sorted(torch.load(folder / 'iter_4.pth')['meta']),
    )


def roi_dtype():
    from mmdet.models.roi_heads import SingleRoIExtractor

    extractor = SingleRoIExtractor(dict(type='RoIAlign', output_size=1), 1, [1])
    return str(extractor([torch.ones(1, 1, 4, 4).half()], torch.ones(1, 5).triu(1)).dtype)


def main(folder, *imports):
    os.chdir(folder)
    os.environ['TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD'] = '1'
    has_compiled_mmcv = importlib.util.find_spec('mmcv._ext') is not None
    for name in imports:
        importlib.import_module(name)
    seen = settings_and_loaders()
    if has_compiled_mmcv:  # without it, mmdet and mmseg do not import on their own
        seen['roi_dtype'] = roi_dtype()
        seen['mmdet'] = train_and_resume(stock_detector('../data'))
        seen['mmseg'] = train_and_resume(stock_segmentor('../data'))
    Path('seen.json').write_text(json.dumps(seen))


if __name__ == '__main__':
    main(*sys.argv[1:])
