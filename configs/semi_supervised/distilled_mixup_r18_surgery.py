_base_ = './distilled_r18_surgery.py'

mix = dict(type='LabelledMixUp', dataset=dict(_base_.labelled, pipeline=[]))
labelled = dict(_base_.labelled, pipeline=[*_base_.geometry, mix, *_base_.weak_or_strong])
train_dataloader = dict(dataset=dict(datasets=[labelled, _base_.soft_labelled]))
