train_cfg = dict(type='EpochBasedTrainLoop', max_epochs=20)
optim_wrapper = dict(
    type='AmpOptimWrapper', optimizer=dict(type='Adam', lr=1e-5, betas=(0.5, 0.999))
)
