# Any set in the project's COCO schema, at 640 pixels.
_base_ = './det_views.py'

geometry = [
    _base_.load_image,
    _base_.load_boxes,
    dict(type='RandomResize', scale=(640, 480), ratio_range=(0.8, 1.4), keep_ratio=True),
    dict(type='RandomCrop', crop_size=(448, 384), allow_negative_crop=True),
    dict(type='RandomFlip', prob=0.5),
]
resize = dict(type='Resize', scale=(640, 480), keep_ratio=True)
coco = dict(
    type='HandObjectCocoDataset', data_root='data/coco_hands', data_prefix=dict(img='images')
)
train_dataloader = dict(
    dataset=dict(coco, ann_file='train.json', pipeline=geometry + _base_.weak_or_strong)
)
test_dataloader = dict(
    dataset=dict(
        coco,
        ann_file='val.json',
        test_mode=True,
        pipeline=[_base_.load_image, resize, _base_.load_boxes, _base_.pack],
    )
)
