# An epoch is a round. In the paper the hook stops before the fifth, and later rounds only harm.
train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=5)
optim_wrapper = dict(type='AmpOptimWrapper', optimizer=dict(type='RMSprop', lr=1e-5))
custom_hooks = [dict(type='UMAHook', rule=dict(measure='variance'), tolerance=0.1)]
