_base_ = ['./det_views.py', './surgery_classes.py']

# No flip: the classes name the side of the hand.
geometry = [
    _base_.load_image,
    _base_.load_boxes,
    dict(type='RandomResize', scale=(384, 288), ratio_range=(0.75, 1.25), keep_ratio=True),
    dict(type='RandomCrop', crop_size=(384, 288), allow_negative_crop=True),
]
resize = dict(type='Resize', scale=(384, 288), keep_ratio=True)
surgery = dict(
    type='HandObjectCocoDataset',
    data_root='data/surgery',
    data_prefix=dict(img='images'),
    metainfo=_base_.metainfo,
)
train_dataloader = dict(
    dataset=dict(surgery, ann_file='train.json', pipeline=geometry + _base_.weak_or_strong)
)
test_dataloader = dict(
    dataset=dict(
        surgery,
        ann_file='val.json',
        test_mode=True,
        pipeline=[_base_.load_image, resize, _base_.load_boxes, _base_.pack],
    )
)
