# A wide source, as the paper's EGTEA is. It sees no frame of UTG or YHG.
_base_ = [
    '../_base_/models/adapters_dinov2-s.py',
    '../_base_/datasets/wild_masks.py',
    '../_base_/schedules/zoo.py',
    '../_base_/det_runtime.py',
]

default_scope = 'mmseg'
model = dict(
    data_preprocessor=dict(size=(252, 336), paste_prob=0.2),
    shape_prior=dict(_delete_=True, type='HandShapePrior', channels=32, loss_weight=0.01),
)
warp = dict(_base_.warp, size=(336, 252))
resize = dict(type='ResizeToArea', pixels=420 * 308, multiple=14)
pipeline = [_base_.load_image, _base_.load_mask, warp, *_base_.recolour, _base_.pack]
train_dataloader = dict(
    dataset=dict(_base_.wild_train, _delete_=True, name_pattern='', pipeline=pipeline)
)
test_dataloader = dict(
    dataset=dict(pipeline=[_base_.load_image, resize, _base_.load_mask, _base_.pack])
)
train_cfg = dict(max_iters=400)
param_scheduler = [dict(_base_.param_scheduler[0], end=40), _base_.param_scheduler[1]]
# `net` is the pretrained part of the backbone.
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(net=0.25, shape_prior=0.05)))
