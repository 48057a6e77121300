# Your own frames in the project's COCO schema, at the size of Shan et al.
_base_ = './det_views.py'

resize = dict(type='Resize', scale=(1000, 600), keep_ratio=True)
geometry = [_base_.load_image, _base_.load_boxes, resize, dict(type='RandomFlip', prob=0.5)]
train_dataloader = dict(
    num_workers=4,
    dataset=dict(
        type='HandObjectCocoDataset',
        data_root='data/lab',
        ann_file='train.json',
        data_prefix=dict(img='images'),
        pipeline=[*geometry, _base_.pack],
    ),
)
test_dataloader = dict(
    batch_size=1,
    num_workers=2,
    dataset=dict(
        type='HandObjectCocoDataset',
        data_root='data/lab',
        ann_file='test.json',
        data_prefix=dict(img='images'),
        test_mode=True,
        pipeline=[_base_.load_image, resize, _base_.load_boxes, _base_.pack],
    ),
)
background_mixup = dict(type='BackgroundMixUp', backgrounds='data/backgrounds_epic')
