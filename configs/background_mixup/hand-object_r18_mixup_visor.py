_base_ = '../hand_object/hand-object_r18_visor.py'

mix = dict(type='LabelledMixUp', dataset=dict(_base_.visor, indices=42))
train_dataloader = dict(dataset=dict(pipeline=[*_base_.geometry, mix, *_base_.weak_or_strong]))
