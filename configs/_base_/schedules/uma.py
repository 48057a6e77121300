# An epoch is a round. The hook usually stops well before the last.
train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=10)
optim_wrapper = dict(type='AmpOptimWrapper', optimizer=dict(type='RMSprop', lr=1e-5))
custom_hooks = [dict(type='UMAHook', rule=dict(measure='variance'), tolerance=0.1)]
