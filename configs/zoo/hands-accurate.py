_base_ = ['./hands-accurate_start.py', '../_base_/datasets/zoo_frames.py']

load_from = 'work_dirs/hands-accurate_start/epoch_6.pth'
model = dict(
    data_preprocessor=dict(size=(252, 336), paste_prob=0.3),
    backbone=dict(pretrained=False),
    adaptation=dict(dice_weight=1.0, dice_smoothing=2000),
)
# Smaller crops, so that it trains on one CPU core.
_base_.labelled.pipeline[2].size = _base_.unlabelled.pipeline[2].size = (336, 252)
images = [_base_.egtea, dict(_base_.coco, indices=150), _base_.surgery]
train_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type='ConcatDataset',
        datasets=[
            *(dict(part, pipeline=_base_.labelled.pipeline) for part in _base_.labelled_sets),
            dict(_base_.unlabelled, images=images),
        ],
    )
)
rule = dict(threshold=0.15)
custom_hooks = [
    dict(type='UMAHook', rule=rule, tolerance=0, teacher=load_from, views=dict(flip=True))
]
train_cfg = dict(max_epochs=2)
optim_wrapper = dict(optimizer=dict(lr=1.5e-3), paramwise_cfg=dict(lr_mult=dict(backbone=0.15)))
