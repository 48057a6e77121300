train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=6)
optim_wrapper = dict(
    type='AmpOptimWrapper',
    optimizer=dict(type='AdamW', lr=3e-3, weight_decay=0.01),
    constructor='GroupedOptimConstructor',
    paramwise_cfg=dict(lr_mult=dict(backbone=0.03, shape_prior=0.05)),
)
param_scheduler = [
    dict(type='LinearLR', start_factor=0.05, by_epoch=False, end=30),
    dict(type='CosineAnnealingLR', convert_to_iter_based=True),
]
