# The recipe of `mmhandobj adapt` for a segmentor, and of `OnlineAdapter`. Each puts its model and
# frames into it.
_base_ = [
    '../_base_/models/light_mobilenetv3.py',
    '../_base_/datasets/any_frames.py',
    '../_base_/schedules/source_6e.py',
    '../_base_/seg_runtime.py',
]

load_from = 'hands-fast'
model = dict(
    backbone=dict(pretrained=False),
    adaptation=dict(shape_weight=0, dice_weight=1.0, dice_smoothing=2000, norm_eval=True),
)
train_dataloader = dict(
    dataset=dict(type='RepeatDataset', times=2, dataset=dict(_base_.unlabelled, images='frames'))
)
custom_hooks = [dict(type='UMAHook', tolerance=0, teacher='hands-accurate')]
train_cfg = dict(max_epochs=4)
optim_wrapper = dict(optimizer=dict(lr=5e-4), paramwise_cfg=dict(lr_mult=dict(backbone=0.2)))
