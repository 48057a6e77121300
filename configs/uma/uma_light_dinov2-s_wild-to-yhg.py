# The paper's method, from the wide source.
_base_ = '../bayesian/light_dinov2-s_wild.py'

load_from = 'work_dirs/light_dinov2-s_wild/iter_400.pth'
# At the paper's shape weight of 0.1, adaptation makes a DINOv2 model much worse.
model = dict(
    data_preprocessor=dict(paste_prob=0),
    backbone=dict(pretrained=False),
    adaptation=dict(shape_weight=0.01),
)
# Hands are smaller in the targets than in the source.
resize = dict(_base_.resize, pixels=560 * 420)
warp, jitter = dict(_base_.warp, zoom=(1.1, 2.2)), _base_.recolour[1]
frames = dict(
    type='TargetImageDataset',
    images='data/Yale_Human_Grasp/train',
    label_pipeline=[_base_.load_image, resize, _base_.pack],
    pipeline=[_base_.load_image, dict(type='LoadPseudoLabel'), warp, jitter, _base_.pack],
)
train_dataloader = dict(
    sampler=dict(type='DefaultSampler', shuffle=True),
    dataset=dict(_delete_=True, type='RepeatDataset', times=2, dataset=frames),
)
test_dataloader = dict(
    dataset=dict(
        _delete_=True,
        type='HandMaskDataset',
        data_root='data/Yale_Human_Grasp',
        split='test',
        test_mode=True,
        pipeline=[_base_.load_image, resize, _base_.load_mask, _base_.pack],
    )
)
train_cfg = dict(_delete_=True, type='EpochBasedTrainLoop', max_epochs=3)
optim_wrapper = dict(_delete_=True, type='AmpOptimWrapper', optimizer=dict(type='RMSprop', lr=1e-5))
param_scheduler = []
custom_hooks = [dict(type='UMAHook', rule=dict(measure='variance'), tolerance=0.1)]
default_hooks = dict(checkpoint=dict(by_epoch=True, interval=1))
log_processor = dict(by_epoch=True)
