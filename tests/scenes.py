"""Eight drawn scenes of hands and objects, and small configs that train on them."""

import json

import cv2
import numpy as np
from support import tiny_detector

from mmhandobj.apis import load_config
from mmhandobj.io.images import write_image

STATE_COLOURS = dict(none=(230, 230, 230), portable=(60, 220, 60), stationary=(230, 90, 40))


def write_scenes(folder):
    """A hand's thumb shows its side and its colour its state; its object is above or below it."""
    rng, images, annotations = np.random.default_rng(0), [], []
    for index in range(8):
        image = rng.integers(30, 60, (96, 128, 3), np.uint8)
        for column, side in enumerate(rng.permutation(['left', 'right'])):
            contact = list(STATE_COLOURS)[(index + column) % 3]
            x, y = 8 + 64 * column + int(rng.integers(16)), 34
            cv2.rectangle(image, (x, y), (x + 28, y + 28), STATE_COLOURS[contact], -1)
            cv2.circle(image, (x + (22 if side == 'left' else 6), y + 14), 6, (0, 0, 0), -1)
            hand = dict(category_id=1, bbox=[x, y, 28, 28], side=side, contact=contact)
            found = [hand]
            if contact != 'none':
                y += int(rng.choice([-31, 31]))
                cv2.circle(image, (x + 14, y + 14), 14, (0, 160, 255), -1)
                hand['object_id'] = len(annotations) + 1
                found.append(dict(category_id=2, bbox=[x, y, 28, 28]))
            for annotation in found:
                annotations.append(dict(annotation, id=len(annotations), image_id=index))
        write_image(folder / 'images' / f'{index}.png', image)
        images.append(dict(id=index, file_name=f'{index}.png', width=128, height=96))
    categories = [dict(id=1, name='hand'), dict(id=2, name='object')]
    coco = dict(images=images, annotations=annotations, categories=categories)
    (folder / 'train.json').write_text(json.dumps(coco))
    for index in range(3):
        smooth = cv2.resize(rng.integers(30, 60, (6, 8, 3), np.uint8), (128, 96))
        write_image(folder / 'backgrounds' / f'{index}.png', smooth)


def scenes_config(folder, work_dir):
    cfg = load_config('configs/hand_object/hand-object_r18_coco-hands.py', work_dir=work_dir)
    cfg.model = tiny_detector()
    cfg.model.train_cfg.rcnn.sampler.num = 24
    cfg.model.roi_head.attribute_head.loss_weight = 1.0
    cfg.optim_wrapper.update(type='OptimWrapper', paramwise_cfg=dict(lr_mult={}))
    cfg.optim_wrapper.optimizer.lr = 2e-3
    resize, flip = dict(type='Resize', scale_factor=1.0), dict(type='RandomFlip', prob=0.5)
    cfg.geometry = [cfg.load_image, cfg.load_boxes, resize, flip]
    source = dict(data_root=str(folder), ann_file='train.json')
    cfg.train_dataloader.batch_size = 4
    cfg.train_dataloader.dataset.update(source, pipeline=[*cfg.geometry, cfg.pack])
    cfg.test_dataloader.dataset.update(source)
    cfg.test_dataloader.dataset.pipeline[1] = resize
    return cfg


def semi_config(folder, work_dir, method='unbiased-teacher'):
    """The shipped teacher-student set-up around the small detector: 2 + 2 iterations."""
    cfg = scenes_config(folder, work_dir)
    shipped = load_config(f'configs/semi_supervised/{method}_bgmix_r18_surgery.py')
    shipped.model.detector = cfg.model
    cfg.model = shipped.model
    cfg.train_cfg.max_iters = 4
    cfg.custom_hooks = [dict(type='TeacherHook', burn_in=2, keep_rate=0.75)]
    cfg.default_hooks.checkpoint.update(interval=1, max_keep_ckpts=-1)
    cfg.default_hooks.logger.interval = 1
    mix = dict(type='BackgroundMixUp', backgrounds=str(folder / 'backgrounds'))
    labelled = dict(cfg.train_dataloader.dataset, pipeline=[*cfg.geometry, mix, cfg.labelled_views])
    unlabelled = dict(
        type='UnlabelledImageDataset',
        images=str(folder / 'images'),
        pipeline=[*cfg.geometry, cfg.unlabelled_views],
    )
    cfg.train_dataloader.sampler = dict(
        type='MultiSourceSampler', batch_size=4, source_ratio=[1, 1]
    )
    cfg.train_dataloader.dataset = dict(type='ConcatDataset', datasets=[labelled, unlabelled])
    return cfg
