_base_ = './distilled_mobilenetv3_wild.py'

mix = dict(type='LabelledMixUp', dataset=dict(_base_.labelled, pipeline=[]))
labelled = dict(_base_.labelled, pipeline=[*_base_.geometry, mix, *_base_.recolour, _base_.pack])
train_dataloader = dict(dataset=dict(datasets=[labelled, _base_.pseudo_labelled]))
