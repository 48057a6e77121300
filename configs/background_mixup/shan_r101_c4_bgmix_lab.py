_base_ = '../hand_object/shan_r101_c4_lab.py'

pipeline = [*_base_.geometry, _base_.background_mixup, _base_.pack]
train_dataloader = dict(dataset=dict(pipeline=pipeline))
