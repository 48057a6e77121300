_base_ = [
    '../_base_/models/affinity_mobilenetv3.py',
    '../_base_/datasets/wild_5pct.py',
    '../_base_/schedules/zoo.py',
    '../_base_/det_runtime.py',
]

geometry = [_base_.load_image, _base_.load_labels, dict(_base_.warp, size=(256, 192))]
pipeline = [*geometry, *_base_.recolour, _base_.pack]
resize = dict(type='ResizeToArea', pixels=320 * 224, multiple=32)
train_dataloader = dict(dataset=dict(_base_.labelled, pipeline=pipeline))
test_dataloader = dict(
    dataset=dict(pipeline=[_base_.load_image, resize, _base_.load_labels, _base_.pack])
)
train_cfg = dict(max_iters=600)
param_scheduler = [dict(_base_.param_scheduler[0], end=30), _base_.param_scheduler[1]]
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(net=0.3)))
