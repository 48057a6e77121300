# An epoch is a round. The paper's runs stop before the fifth, and degrade if they go on.
train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=5)
optim_wrapper = dict(type='AmpOptimWrapper', optimizer=dict(type='RMSprop', lr=1e-5))
custom_hooks = [dict(type='UMAHook', rule=dict(measure='variance'), tolerance=0.1)]
