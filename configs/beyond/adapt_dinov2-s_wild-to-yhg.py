# Self-training on labels that GrabCut has refined, in place of UMA's weights and shape prior.
_base_ = '../uma/uma_light_dinov2-s_wild-to-yhg.py'

model = dict(adaptation=dict(shape_weight=0))
train_dataloader = dict(dataset=dict(times=4))
train_cfg = dict(max_epochs=2)
custom_hooks = [dict(type='UMAHook', tolerance=0, grabcut=True)]
optim_wrapper = dict(
    optimizer=dict(_delete_=True, type='AdamW', lr=1e-3, weight_decay=0.05),
    constructor='GroupedOptimConstructor',
    paramwise_cfg=dict(lr_mult=dict(net=0.25)),
)
param_scheduler = [
    dict(type='LinearLR', start_factor=0.1, by_epoch=False, end=10),
    dict(type='CosineAnnealingLR', convert_to_iter_based=True),
]
