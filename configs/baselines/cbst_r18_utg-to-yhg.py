# CBST as its authors run it between sets that do not share a layout: without the spatial prior,
# and with about one source image for every four of the target.
_base_ = './cbst-sp_r18_utg-to-yhg.py'

labelled = dict(_base_.labelled, indices=[*range(0, 654, 7)])
train_dataloader = dict(dataset=dict(datasets=[labelled, _base_.unlabelled]))
custom_hooks = [dict(type='UMAHook', rule=dict(_base_.rule, spatial_prior=None), tolerance=0)]
