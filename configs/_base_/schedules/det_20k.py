train_cfg = dict(type='IterBasedTrainLoop', max_iters=20000)
optim_wrapper = dict(
    type='AmpOptimWrapper',
    optimizer=dict(type='SGD', lr=0.01, momentum=0.9, weight_decay=1e-4),
    clip_grad=dict(max_norm=35),
)
param_scheduler = [
    dict(type='LinearLR', start_factor=0.001, by_epoch=False, end=500),
    dict(type='MultiStepLR', by_epoch=False, milestones=[16000, 19000]),
]
auto_scale_lr = dict(enable=False, base_batch_size=8)
