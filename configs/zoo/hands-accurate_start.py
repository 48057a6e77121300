# The first teacher. It sees no image without a hand, so it errs towards finding too many.
_base_ = '../beyond/source_dinov2-s_utg.py'

train_dataloader = dict(dataset=dict(data_root='data/Yale_Human_Grasp'))
optim_wrapper = dict(paramwise_cfg=dict(lr_mult=dict(backbone=0.2)))
