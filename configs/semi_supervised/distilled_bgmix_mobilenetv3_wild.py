_base_ = './distilled_mobilenetv3_wild.py'

# As in the paper, the backgrounds are the set's own frames in which a detector finds nothing.
mix = dict(type='BackgroundMixUp', backgrounds=dict(_base_.pseudo_labelled, pipeline=[]))
pipeline = [*_base_.geometry, mix, *_base_.recolour, _base_.pack]
parts = [dict(part, pipeline=pipeline) for part in (_base_.labelled, _base_.pseudo_labelled)]
train_dataloader = dict(dataset=dict(datasets=parts))
