# The large teacher of `distilled_mobilenetv3_wild.py`. It learns from the same few labels.
_base_ = [
    '../_base_/models/affinity_dinov2-s.py',
    '../_base_/datasets/wild_5pct.py',
    '../_base_/schedules/zoo.py',
    '../_base_/det_runtime.py',
]

warp = dict(_base_.warp, size=(280, 210))
resize = dict(type='ResizeToArea', pixels=336 * 252, multiple=14)
pipeline = [_base_.load_image, _base_.load_labels, warp, *_base_.recolour, _base_.pack]
train_dataloader = dict(dataset=dict(_base_.labelled, pipeline=pipeline))
test_dataloader = dict(
    dataset=dict(pipeline=[_base_.load_image, resize, _base_.load_labels, _base_.pack])
)
train_cfg = dict(max_iters=220)
param_scheduler = [dict(_base_.param_scheduler[0], end=20), _base_.param_scheduler[1]]
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(net=0.25)))
