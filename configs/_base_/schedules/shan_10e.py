# Shan et al.'s schedule, for one image a step.
train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=10)
optim_wrapper = dict(
    type='AmpOptimWrapper', optimizer=dict(type='SGD', lr=1e-3, momentum=0.9, weight_decay=1e-4)
)
param_scheduler = [dict(type='MultiStepLR', milestones=[3, 7], gamma=0.1)]
auto_scale_lr = dict(enable=False, base_batch_size=1)
