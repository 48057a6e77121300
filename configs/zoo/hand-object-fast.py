_base_ = [
    '../_base_/models/affinity_mobilenetv3.py',
    '../_base_/datasets/wild.py',
    '../_base_/schedules/zoo.py',
    '../_base_/det_runtime.py',
]

warp = dict(_base_.warp, size=(288, 224))
resize = dict(type='ResizeToArea', pixels=352 * 256, multiple=32)
pipeline = [_base_.load_image, _base_.load_labels, warp, *_base_.recolour, _base_.pack]
train_dataloader = dict(
    dataset=dict(datasets=[dict(part, pipeline=pipeline) for part in _base_.train_parts])
)
test_dataloader = dict(
    dataset=dict(pipeline=[_base_.load_image, resize, _base_.load_labels, _base_.pack])
)
train_cfg = dict(max_iters=7000)
# `net` is the pretrained part of the backbone.
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(net=0.3)))
