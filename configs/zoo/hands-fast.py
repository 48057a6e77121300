# Starts from the backbone and the hand decoder of `hand-object-fast`.
_base_ = [
    '../_base_/models/light_mobilenetv3.py',
    '../_base_/datasets/wild_masks.py',
    '../_base_/schedules/zoo.py',
    '../_base_/det_runtime.py',
]

default_scope, load_from = 'mmseg', 'hand-object-fast'
model = dict(
    data_preprocessor=dict(size=(224, 288), paste_prob=0.2),
    backbone=dict(pretrained=False),
    decode_head=dict(dropout_ratio=0.1),
)
warp = dict(_base_.warp, size=(288, 224))
resize = dict(type='ResizeToArea', pixels=352 * 256, multiple=32)
pipeline = [_base_.load_image, _base_.load_mask, warp, *_base_.recolour, _base_.pack]
train_dataloader = dict(
    dataset=dict(datasets=[dict(part, pipeline=pipeline) for part in _base_.train_parts])
)
test_dataloader = dict(
    dataset=dict(pipeline=[_base_.load_image, resize, _base_.load_mask, _base_.pack])
)
train_cfg = dict(max_iters=1500)
optim_wrapper = dict(optimizer=dict(lr=8e-4), paramwise_cfg=dict(lr_mult=dict(net=0.2)))
