_base_ = [
    '../_base_/models/affinity_dinov2-s.py',
    '../_base_/datasets/wild.py',
    '../_base_/schedules/zoo.py',
    '../_base_/det_runtime.py',
]

warp = dict(_base_.warp, size=(336, 252))
resize = dict(type='ResizeToArea', pixels=420 * 308, multiple=14)
pipeline = [_base_.load_image, _base_.load_labels, warp, *_base_.recolour, _base_.pack]
train_dataloader = dict(
    dataset=dict(datasets=[dict(part, pipeline=pipeline) for part in _base_.train_parts])
)
test_dataloader = dict(
    dataset=dict(pipeline=[_base_.load_image, resize, _base_.load_labels, _base_.pack])
)
train_cfg = dict(max_iters=3200)
# `net` is the pretrained part of the backbone.
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(net=0.25)))
